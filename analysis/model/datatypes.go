package model

import (
	"slices"
	"strings"
)

// A Datatype is one of MPI's predefined datatypes for a single number. Those for bytes and characters
// are left out, since any memory may be sent as such.
type Datatype struct {
	Name  string // as the standard spells it: MPI_INT
	C     string // the C type that it stands for
	Size  int64  // in bytes; 0 if it is that of long
	Float bool

	handle int64 // in MPICH, without the byte that holds the size
}

var datatypes = []Datatype{
	{Name: "MPI_SHORT", C: "short", Size: 2, handle: 0x03},
	{Name: "MPI_UNSIGNED_SHORT", C: "unsigned short", Size: 2, handle: 0x04},
	{Name: "MPI_INT", C: "int", Size: 4, handle: 0x05},
	{Name: "MPI_UNSIGNED", C: "unsigned", Size: 4, handle: 0x06},
	{Name: "MPI_LONG", C: "long", handle: 0x07},
	{Name: "MPI_UNSIGNED_LONG", C: "unsigned long", handle: 0x08},
	{Name: "MPI_LONG_LONG_INT", C: "long long", Size: 8, handle: 0x09},
	{Name: "MPI_UNSIGNED_LONG_LONG", C: "unsigned long long", Size: 8, handle: 0x19},
	{Name: "MPI_FLOAT", C: "float", Size: 4, Float: true, handle: 0x0a},
	{Name: "MPI_DOUBLE", C: "double", Size: 8, Float: true, handle: 0x0b},
	{Name: "MPI_INT16_T", C: "int16_t", Size: 2, handle: 0x38},
	{Name: "MPI_INT32_T", C: "int32_t", Size: 4, handle: 0x39},
	{Name: "MPI_INT64_T", C: "int64_t", Size: 8, handle: 0x3a},
	{Name: "MPI_UINT16_T", C: "uint16_t", Size: 2, handle: 0x3c},
	{Name: "MPI_UINT32_T", C: "uint32_t", Size: 4, handle: 0x3d},
	{Name: "MPI_UINT64_T", C: "uint64_t", Size: 8, handle: 0x3e},
}

// DatatypeOfSymbol returns the datatype whose handle in Open MPI is the address of a symbol, such as
// ompi_mpi_int.
func DatatypeOfSymbol(symbol string) (Datatype, bool) {
	name, ok := strings.CutPrefix(symbol, "ompi_")
	return findDatatype(func(d Datatype) bool { return ok && strings.EqualFold(d.Name, name) })
}

// DatatypeOfHandle returns the datatype that MPICH and its relatives number so: MPI_INT is 0x4c000405.
func DatatypeOfHandle(handle int64) (Datatype, bool) {
	const builtin, sizeByte = 0x4c000000, 0xff00
	return findDatatype(func(d Datatype) bool { return handle&^sizeByte == builtin|d.handle })
}

func findDatatype(matches func(Datatype) bool) (Datatype, bool) {
	i := slices.IndexFunc(datatypes, matches)
	if i < 0 {
		return Datatype{}, false
	}
	return datatypes[i], true
}
