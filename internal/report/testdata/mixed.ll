; ModuleID = 'mixed.c'
source_filename = "mixed.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.header = type { i32 }
%union.number = type { i32 }
%struct.packet = type { %struct.header, i32 }

@remembered = dso_local global ptr null, align 8, !dbg !0

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main(i32 noundef %0, ptr noundef %1) #0 !dbg !26 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i32, align 4
  %7 = alloca %struct.header, align 4
  %8 = alloca %union.number, align 4
  %9 = alloca ptr, align 8
  store i32 0, ptr %3, align 4
  store i32 %0, ptr %4, align 4
    #dbg_declare(ptr %4, !33, !DIExpression(), !34)
  store ptr %1, ptr %5, align 8
    #dbg_declare(ptr %5, !35, !DIExpression(), !36)
    #dbg_declare(ptr %6, !37, !DIExpression(), !38)
  %10 = load i32, ptr %4, align 4, !dbg !39
  store i32 %10, ptr %6, align 4, !dbg !38
    #dbg_declare(ptr %7, !40, !DIExpression(), !41)
  %11 = getelementptr inbounds nuw %struct.header, ptr %7, i32 0, i32 0, !dbg !42
  %12 = load i32, ptr %4, align 4, !dbg !43
  store i32 %12, ptr %11, align 4, !dbg !42
    #dbg_declare(ptr %8, !44, !DIExpression(), !49)
    #dbg_declare(ptr %9, !50, !DIExpression(), !53)
  %13 = call ptr @malloc(i64 noundef 8) #3, !dbg !54
  store ptr %13, ptr %9, align 8, !dbg !53
  %14 = load i32, ptr %4, align 4, !dbg !55
  %15 = sext i32 %14 to i64, !dbg !55
  %16 = load ptr, ptr %9, align 8, !dbg !56
  store i64 %15, ptr %16, align 8, !dbg !57
  %17 = load ptr, ptr %9, align 8, !dbg !58
  call void @plugin(ptr noundef %17), !dbg !59
  call void @remember(), !dbg !60
  %18 = call float @pun(ptr noundef %6), !dbg !61
  %19 = call i32 @length(ptr noundef %7), !dbg !62
  %20 = sitofp i32 %19 to float, !dbg !62
  %21 = fadd float %18, %20, !dbg !63
  %22 = load i32, ptr %4, align 4, !dbg !64
  %23 = call float @real(ptr noundef %8, i32 noundef %22), !dbg !65
  %24 = fadd float %21, %23, !dbg !66
  %25 = fcmp ogt float %24, 0.000000e+00, !dbg !67
  %26 = zext i1 %25 to i32, !dbg !67
  ret i32 %26, !dbg !68
}

; Function Attrs: allocsize(0)
declare ptr @malloc(i64 noundef) #1

declare void @plugin(ptr noundef) #2

; Function Attrs: noinline nounwind optnone uwtable
define internal void @remember() #0 !dbg !69 {
  %1 = alloca i32, align 4
    #dbg_declare(ptr %1, !72, !DIExpression(), !73)
  store i32 1, ptr %1, align 4, !dbg !73
  store ptr %1, ptr @remembered, align 8, !dbg !74
  ret void, !dbg !75
}

; Function Attrs: noinline nounwind optnone uwtable
define internal float @pun(ptr noundef %0) #0 !dbg !76 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !79, !DIExpression(), !80)
  %3 = load ptr, ptr %2, align 8, !dbg !81
  %4 = load i32, ptr %3, align 4, !dbg !82
  %5 = add nsw i32 %4, 1, !dbg !82
  store i32 %5, ptr %3, align 4, !dbg !82
  %6 = load ptr, ptr %2, align 8, !dbg !83
  %7 = load float, ptr %6, align 4, !dbg !84
  %8 = fdiv float %7, 2.000000e+00, !dbg !85
  ret float %8, !dbg !86
}

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @length(ptr noundef %0) #0 !dbg !87 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !91, !DIExpression(), !92)
  %3 = load ptr, ptr %2, align 8, !dbg !93
  %4 = getelementptr inbounds nuw %struct.packet, ptr %3, i32 0, i32 1, !dbg !94
  %5 = load i32, ptr %4, align 4, !dbg !94
  %6 = add nsw i32 %5, 1, !dbg !95
  ret i32 %6, !dbg !96
}

; Function Attrs: noinline nounwind optnone uwtable
define internal float @real(ptr noundef %0, i32 noundef %1) #0 !dbg !97 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  store ptr %0, ptr %3, align 8
    #dbg_declare(ptr %3, !101, !DIExpression(), !102)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !103, !DIExpression(), !104)
  %5 = load i32, ptr %4, align 4, !dbg !105
  %6 = load ptr, ptr %3, align 8, !dbg !106
  store i32 %5, ptr %6, align 4, !dbg !107
  %7 = load ptr, ptr %3, align 8, !dbg !108
  %8 = load float, ptr %7, align 4, !dbg !109
  %9 = fdiv float %8, 2.000000e+00, !dbg !110
  ret float %9, !dbg !111
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { allocsize(0) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { allocsize(0) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!18, !19, !20, !21, !22, !23, !24}
!llvm.ident = !{!25}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "remembered", scope: !2, file: !3, line: 10, type: !17, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !16, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "mixed.c", directory: ".", checksumkind: CSK_MD5, checksum: "f2b51b719dba5a8d16d0834d15a22371")
!4 = !{!5, !7}
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!6 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "packet", file: !3, line: 8, size: 64, elements: !9)
!9 = !{!10, !15}
!10 = !DIDerivedType(tag: DW_TAG_member, name: "header", scope: !8, file: !3, line: 8, baseType: !11, size: 32)
!11 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "header", file: !3, line: 7, size: 32, elements: !12)
!12 = !{!13}
!13 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !11, file: !3, line: 7, baseType: !14, size: 32)
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !8, file: !3, line: 8, baseType: !14, size: 32, offset: 32)
!16 = !{!0}
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
!18 = !{i32 7, !"Dwarf Version", i32 5}
!19 = !{i32 2, !"Debug Info Version", i32 3}
!20 = !{i32 1, !"wchar_size", i32 4}
!21 = !{i32 8, !"PIC Level", i32 2}
!22 = !{i32 7, !"PIE Level", i32 2}
!23 = !{i32 7, !"uwtable", i32 2}
!24 = !{i32 7, !"frame-pointer", i32 2}
!25 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!26 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 17, type: !27, scopeLine: 17, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!27 = !DISubroutineType(types: !28)
!28 = !{!14, !14, !29}
!29 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !30, size: 64)
!30 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !31, size: 64)
!31 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!32 = !{}
!33 = !DILocalVariable(name: "argc", arg: 1, scope: !26, file: !3, line: 17, type: !14)
!34 = !DILocation(line: 17, column: 14, scope: !26)
!35 = !DILocalVariable(name: "argv", arg: 2, scope: !26, file: !3, line: 17, type: !29)
!36 = !DILocation(line: 17, column: 27, scope: !26)
!37 = !DILocalVariable(name: "count", scope: !26, file: !3, line: 18, type: !14)
!38 = !DILocation(line: 18, column: 7, scope: !26)
!39 = !DILocation(line: 18, column: 15, scope: !26)
!40 = !DILocalVariable(name: "bare", scope: !26, file: !3, line: 19, type: !11)
!41 = !DILocation(line: 19, column: 17, scope: !26)
!42 = !DILocation(line: 19, column: 24, scope: !26)
!43 = !DILocation(line: 19, column: 25, scope: !26)
!44 = !DILocalVariable(name: "n", scope: !26, file: !3, line: 20, type: !45)
!45 = distinct !DICompositeType(tag: DW_TAG_union_type, name: "number", file: !3, line: 9, size: 32, elements: !46)
!46 = !{!47, !48}
!47 = !DIDerivedType(tag: DW_TAG_member, name: "whole", scope: !45, file: !3, line: 9, baseType: !14, size: 32)
!48 = !DIDerivedType(tag: DW_TAG_member, name: "real", scope: !45, file: !3, line: 9, baseType: !6, size: 32)
!49 = !DILocation(line: 20, column: 16, scope: !26)
!50 = !DILocalVariable(name: "shared", scope: !26, file: !3, line: 21, type: !51)
!51 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !52, size: 64)
!52 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!53 = !DILocation(line: 21, column: 9, scope: !26)
!54 = !DILocation(line: 21, column: 18, scope: !26)
!55 = !DILocation(line: 22, column: 13, scope: !26)
!56 = !DILocation(line: 22, column: 4, scope: !26)
!57 = !DILocation(line: 22, column: 11, scope: !26)
!58 = !DILocation(line: 23, column: 10, scope: !26)
!59 = !DILocation(line: 23, column: 3, scope: !26)
!60 = !DILocation(line: 24, column: 3, scope: !26)
!61 = !DILocation(line: 25, column: 10, scope: !26)
!62 = !DILocation(line: 25, column: 24, scope: !26)
!63 = !DILocation(line: 25, column: 22, scope: !26)
!64 = !DILocation(line: 25, column: 49, scope: !26)
!65 = !DILocation(line: 25, column: 40, scope: !26)
!66 = !DILocation(line: 25, column: 38, scope: !26)
!67 = !DILocation(line: 25, column: 55, scope: !26)
!68 = !DILocation(line: 25, column: 3, scope: !26)
!69 = distinct !DISubprogram(name: "remember", scope: !3, file: !3, line: 15, type: !70, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !32)
!70 = !DISubroutineType(types: !71)
!71 = !{null}
!72 = !DILocalVariable(name: "local", scope: !69, file: !3, line: 15, type: !14)
!73 = !DILocation(line: 15, column: 34, scope: !69)
!74 = !DILocation(line: 15, column: 56, scope: !69)
!75 = !DILocation(line: 15, column: 66, scope: !69)
!76 = distinct !DISubprogram(name: "pun", scope: !3, file: !3, line: 12, type: !77, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !32)
!77 = !DISubroutineType(types: !78)
!78 = !{!6, !17}
!79 = !DILocalVariable(name: "gr\C3\B6\C3\9Fe", arg: 1, scope: !76, file: !3, line: 12, type: !17)
!80 = !DILocation(line: 12, column: 23, scope: !76)
!81 = !DILocation(line: 12, column: 35, scope: !76)
!82 = !DILocation(line: 12, column: 43, scope: !76)
!83 = !DILocation(line: 12, column: 66, scope: !76)
!84 = !DILocation(line: 12, column: 56, scope: !76)
!85 = !DILocation(line: 12, column: 74, scope: !76)
!86 = !DILocation(line: 12, column: 49, scope: !76)
!87 = distinct !DISubprogram(name: "length", scope: !3, file: !3, line: 13, type: !88, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !32)
!88 = !DISubroutineType(types: !89)
!89 = !{!14, !90}
!90 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, size: 64)
!91 = !DILocalVariable(name: "h", arg: 1, scope: !87, file: !3, line: 13, type: !90)
!92 = !DILocation(line: 13, column: 34, scope: !87)
!93 = !DILocation(line: 13, column: 64, scope: !87)
!94 = !DILocation(line: 13, column: 68, scope: !87)
!95 = !DILocation(line: 13, column: 75, scope: !87)
!96 = !DILocation(line: 13, column: 39, scope: !87)
!97 = distinct !DISubprogram(name: "real", scope: !3, file: !3, line: 14, type: !98, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !32)
!98 = !DISubroutineType(types: !99)
!99 = !{!6, !100, !14}
!100 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !45, size: 64)
!101 = !DILocalVariable(name: "n", arg: 1, scope: !97, file: !3, line: 14, type: !100)
!102 = !DILocation(line: 14, column: 33, scope: !97)
!103 = !DILocalVariable(name: "i", arg: 2, scope: !97, file: !3, line: 14, type: !14)
!104 = !DILocation(line: 14, column: 40, scope: !97)
!105 = !DILocation(line: 14, column: 56, scope: !97)
!106 = !DILocation(line: 14, column: 45, scope: !97)
!107 = !DILocation(line: 14, column: 54, scope: !97)
!108 = !DILocation(line: 14, column: 66, scope: !97)
!109 = !DILocation(line: 14, column: 69, scope: !97)
!110 = !DILocation(line: 14, column: 74, scope: !97)
!111 = !DILocation(line: 14, column: 59, scope: !97)
