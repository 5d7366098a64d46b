// The notation is that of names.c.
namespace geo {
struct Shape { int id; };
template <class T> struct Box : Shape { T side; T area(); };
template <class T> T Box<T>::area() { return side * side; } // access: this->side double
template struct Box<double>;
int id(Box<double> &box) { return box.id; } // access: box->id int
}
