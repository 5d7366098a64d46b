; ModuleID = 'events.c'
source_filename = "events.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.reading = type { %struct.event, double }
%struct.event = type { i32, i64 }
%struct.alarm = type { %struct.event, i32, i32 }

@.str = private unnamed_addr constant [27 x i8] c"sensor %d: alarm level %d\0A\00", align 1, !dbg !0

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main() #0 !dbg !36 {
  %1 = alloca i32, align 4
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store i32 0, ptr %1, align 4
    #dbg_declare(ptr %2, !40, !DIExpression(), !41)
  %5 = call ptr @allocate(i64 noundef 24), !dbg !42
  store ptr %5, ptr %2, align 8, !dbg !41
    #dbg_declare(ptr %3, !43, !DIExpression(), !44)
  %6 = call ptr @allocate(i64 noundef 24), !dbg !45
  store ptr %6, ptr %3, align 8, !dbg !44
    #dbg_declare(ptr %4, !46, !DIExpression(), !47)
  %7 = call ptr @allocate(i64 noundef 24), !dbg !48
  store ptr %7, ptr %4, align 8, !dbg !47
  %8 = load ptr, ptr %2, align 8, !dbg !49
  %9 = getelementptr inbounds nuw %struct.reading, ptr %8, i32 0, i32 0, !dbg !50
  call void @record(ptr noundef %9, double noundef 2.150000e+01), !dbg !51
  %10 = load ptr, ptr %3, align 8, !dbg !52
  %11 = getelementptr inbounds nuw %struct.reading, ptr %10, i32 0, i32 0, !dbg !53
  call void @record(ptr noundef %11, double noundef -4.000000e+00), !dbg !54
  %12 = load ptr, ptr %3, align 8, !dbg !55
  %13 = getelementptr inbounds nuw %struct.reading, ptr %12, i32 0, i32 0, !dbg !56
  %14 = getelementptr inbounds nuw %struct.event, ptr %13, i32 0, i32 0, !dbg !57
  %15 = load i32, ptr %14, align 8, !dbg !57
  %16 = load ptr, ptr %4, align 8, !dbg !58
  %17 = getelementptr inbounds nuw %struct.alarm, ptr %16, i32 0, i32 0, !dbg !59
  %18 = getelementptr inbounds nuw %struct.event, ptr %17, i32 0, i32 0, !dbg !60
  store i32 %15, ptr %18, align 8, !dbg !61
  %19 = load ptr, ptr %3, align 8, !dbg !62
  %20 = getelementptr inbounds nuw %struct.reading, ptr %19, i32 0, i32 1, !dbg !64
  %21 = load double, ptr %20, align 8, !dbg !64
  %22 = fcmp olt double %21, 0.000000e+00, !dbg !65
  br i1 %22, label %23, label %26, !dbg !65

23:                                               ; preds = %0
  %24 = load ptr, ptr %3, align 8, !dbg !66
  %25 = getelementptr inbounds nuw %struct.reading, ptr %24, i32 0, i32 0, !dbg !67
  call void @escalate(ptr noundef %25), !dbg !68
  br label %29, !dbg !68

26:                                               ; preds = %0
  %27 = load ptr, ptr %4, align 8, !dbg !69
  %28 = getelementptr inbounds nuw %struct.alarm, ptr %27, i32 0, i32 0, !dbg !70
  call void @escalate(ptr noundef %28), !dbg !71
  br label %29

29:                                               ; preds = %26, %23
  %30 = load ptr, ptr %2, align 8, !dbg !72
  call void @free(ptr noundef %30) #5, !dbg !73
  %31 = load ptr, ptr %3, align 8, !dbg !74
  call void @free(ptr noundef %31) #5, !dbg !75
  %32 = load ptr, ptr %4, align 8, !dbg !76
  call void @free(ptr noundef %32) #5, !dbg !77
  ret i32 0, !dbg !78
}

; Function Attrs: noinline nounwind optnone uwtable
define internal ptr @allocate(i64 noundef %0) #0 !dbg !79 {
  %2 = alloca i64, align 8
  %3 = alloca ptr, align 8
  store i64 %0, ptr %2, align 8
    #dbg_declare(ptr %2, !86, !DIExpression(), !87)
    #dbg_declare(ptr %3, !88, !DIExpression(), !89)
  %4 = load i64, ptr %2, align 8, !dbg !90
  %5 = call noalias ptr @calloc(i64 noundef 1, i64 noundef %4) #6, !dbg !91
  store ptr %5, ptr %3, align 8, !dbg !89
  %6 = load ptr, ptr %3, align 8, !dbg !92
  %7 = icmp ne ptr %6, null, !dbg !92
  br i1 %7, label %9, label %8, !dbg !94

8:                                                ; preds = %1
  call void @abort() #7, !dbg !95
  unreachable, !dbg !95

9:                                                ; preds = %1
  %10 = load ptr, ptr %3, align 8, !dbg !96
  ret ptr %10, !dbg !97
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @record(ptr noundef %0, double noundef %1) #0 !dbg !98 {
  %3 = alloca ptr, align 8
  %4 = alloca double, align 8
  %5 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
    #dbg_declare(ptr %3, !102, !DIExpression(), !103)
  store double %1, ptr %4, align 8
    #dbg_declare(ptr %4, !104, !DIExpression(), !105)
    #dbg_declare(ptr %5, !106, !DIExpression(), !107)
  %6 = load ptr, ptr %3, align 8, !dbg !108
  store ptr %6, ptr %5, align 8, !dbg !107
  %7 = load double, ptr %4, align 8, !dbg !109
  %8 = load ptr, ptr %5, align 8, !dbg !110
  %9 = getelementptr inbounds nuw %struct.reading, ptr %8, i32 0, i32 1, !dbg !111
  store double %7, ptr %9, align 8, !dbg !112
  ret void, !dbg !113
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @escalate(ptr noundef %0) #0 !dbg !114 {
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !117, !DIExpression(), !118)
    #dbg_declare(ptr %3, !119, !DIExpression(), !120)
  %4 = load ptr, ptr %2, align 8, !dbg !121
  store ptr %4, ptr %3, align 8, !dbg !120
  %5 = load ptr, ptr %2, align 8, !dbg !122
  %6 = getelementptr inbounds nuw %struct.event, ptr %5, i32 0, i32 0, !dbg !123
  %7 = load i32, ptr %6, align 8, !dbg !123
  %8 = load ptr, ptr %3, align 8, !dbg !124
  %9 = getelementptr inbounds nuw %struct.alarm, ptr %8, i32 0, i32 2, !dbg !125
  %10 = load i32, ptr %9, align 4, !dbg !125
  %11 = add nsw i32 %10, 1, !dbg !126
  %12 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %7, i32 noundef %11), !dbg !127
  ret void, !dbg !128
}

; Function Attrs: nounwind
declare void @free(ptr noundef) #1

; Function Attrs: nounwind allocsize(0,1)
declare noalias ptr @calloc(i64 noundef, i64 noundef) #2

; Function Attrs: noreturn nounwind
declare void @abort() #3

declare i32 @printf(ptr noundef, ...) #4

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind allocsize(0,1) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { noreturn nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind }
attributes #6 = { nounwind allocsize(0,1) }
attributes #7 = { noreturn nounwind }

!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!28, !29, !30, !31, !32, !33, !34}
!llvm.ident = !{!35}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 26, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "events.c", directory: ".", checksumkind: CSK_MD5, checksum: "dcf2e4c6606f64a194a810cca7c39c89")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 216, elements: !5)
!4 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!5 = !{!6}
!6 = !DISubrange(count: 27)
!7 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !8, globals: !27, splitDebugInlining: false, nameTableKind: None)
!8 = !{!9, !21}
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "reading", file: !2, line: 10, size: 192, elements: !11)
!11 = !{!12, !19}
!12 = !DIDerivedType(tag: DW_TAG_member, name: "event", scope: !10, file: !2, line: 10, baseType: !13, size: 128)
!13 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "event", file: !2, line: 9, size: 128, elements: !14)
!14 = !{!15, !17}
!15 = !DIDerivedType(tag: DW_TAG_member, name: "sensor", scope: !13, file: !2, line: 9, baseType: !16, size: 32)
!16 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!17 = !DIDerivedType(tag: DW_TAG_member, name: "time", scope: !13, file: !2, line: 9, baseType: !18, size: 64, offset: 64)
!18 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!19 = !DIDerivedType(tag: DW_TAG_member, name: "celsius", scope: !10, file: !2, line: 10, baseType: !20, size: 64, offset: 128)
!20 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !22, size: 64)
!22 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "alarm", file: !2, line: 11, size: 192, elements: !23)
!23 = !{!24, !25, !26}
!24 = !DIDerivedType(tag: DW_TAG_member, name: "event", scope: !22, file: !2, line: 11, baseType: !13, size: 128)
!25 = !DIDerivedType(tag: DW_TAG_member, name: "code", scope: !22, file: !2, line: 11, baseType: !16, size: 32, offset: 128)
!26 = !DIDerivedType(tag: DW_TAG_member, name: "level", scope: !22, file: !2, line: 11, baseType: !16, size: 32, offset: 160)
!27 = !{!0}
!28 = !{i32 7, !"Dwarf Version", i32 5}
!29 = !{i32 2, !"Debug Info Version", i32 3}
!30 = !{i32 1, !"wchar_size", i32 4}
!31 = !{i32 8, !"PIC Level", i32 2}
!32 = !{i32 7, !"PIE Level", i32 2}
!33 = !{i32 7, !"uwtable", i32 2}
!34 = !{i32 7, !"frame-pointer", i32 2}
!35 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!36 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 29, type: !37, scopeLine: 29, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, retainedNodes: !39)
!37 = !DISubroutineType(types: !38)
!38 = !{!16}
!39 = !{}
!40 = !DILocalVariable(name: "inside", scope: !36, file: !2, line: 30, type: !9)
!41 = !DILocation(line: 30, column: 19, scope: !36)
!42 = !DILocation(line: 30, column: 28, scope: !36)
!43 = !DILocalVariable(name: "outside", scope: !36, file: !2, line: 31, type: !9)
!44 = !DILocation(line: 31, column: 19, scope: !36)
!45 = !DILocation(line: 31, column: 29, scope: !36)
!46 = !DILocalVariable(name: "frost", scope: !36, file: !2, line: 32, type: !21)
!47 = !DILocation(line: 32, column: 17, scope: !36)
!48 = !DILocation(line: 32, column: 25, scope: !36)
!49 = !DILocation(line: 34, column: 11, scope: !36)
!50 = !DILocation(line: 34, column: 19, scope: !36)
!51 = !DILocation(line: 34, column: 3, scope: !36)
!52 = !DILocation(line: 35, column: 11, scope: !36)
!53 = !DILocation(line: 35, column: 20, scope: !36)
!54 = !DILocation(line: 35, column: 3, scope: !36)
!55 = !DILocation(line: 36, column: 25, scope: !36)
!56 = !DILocation(line: 36, column: 34, scope: !36)
!57 = !DILocation(line: 36, column: 40, scope: !36)
!58 = !DILocation(line: 36, column: 3, scope: !36)
!59 = !DILocation(line: 36, column: 10, scope: !36)
!60 = !DILocation(line: 36, column: 16, scope: !36)
!61 = !DILocation(line: 36, column: 23, scope: !36)
!62 = !DILocation(line: 37, column: 7, scope: !63)
!63 = distinct !DILexicalBlock(scope: !36, file: !2, line: 37, column: 7)
!64 = !DILocation(line: 37, column: 16, scope: !63)
!65 = !DILocation(line: 37, column: 24, scope: !63)
!66 = !DILocation(line: 38, column: 15, scope: !63)
!67 = !DILocation(line: 38, column: 24, scope: !63)
!68 = !DILocation(line: 38, column: 5, scope: !63)
!69 = !DILocation(line: 40, column: 15, scope: !63)
!70 = !DILocation(line: 40, column: 22, scope: !63)
!71 = !DILocation(line: 40, column: 5, scope: !63)
!72 = !DILocation(line: 42, column: 8, scope: !36)
!73 = !DILocation(line: 42, column: 3, scope: !36)
!74 = !DILocation(line: 43, column: 8, scope: !36)
!75 = !DILocation(line: 43, column: 3, scope: !36)
!76 = !DILocation(line: 44, column: 8, scope: !36)
!77 = !DILocation(line: 44, column: 3, scope: !36)
!78 = !DILocation(line: 45, column: 3, scope: !36)
!79 = distinct !DISubprogram(name: "allocate", scope: !2, file: !2, line: 13, type: !80, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !7, retainedNodes: !39)
!80 = !DISubroutineType(types: !81)
!81 = !{!82, !83}
!82 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!83 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !84, line: 18, baseType: !85)
!84 = !DIFile(filename: "__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!85 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!86 = !DILocalVariable(name: "size", arg: 1, scope: !79, file: !2, line: 13, type: !83)
!87 = !DILocation(line: 13, column: 30, scope: !79)
!88 = !DILocalVariable(name: "memory", scope: !79, file: !2, line: 14, type: !82)
!89 = !DILocation(line: 14, column: 9, scope: !79)
!90 = !DILocation(line: 14, column: 28, scope: !79)
!91 = !DILocation(line: 14, column: 18, scope: !79)
!92 = !DILocation(line: 15, column: 8, scope: !93)
!93 = distinct !DILexicalBlock(scope: !79, file: !2, line: 15, column: 7)
!94 = !DILocation(line: 15, column: 7, scope: !93)
!95 = !DILocation(line: 15, column: 16, scope: !93)
!96 = !DILocation(line: 16, column: 10, scope: !79)
!97 = !DILocation(line: 16, column: 3, scope: !79)
!98 = distinct !DISubprogram(name: "record", scope: !2, file: !2, line: 19, type: !99, scopeLine: 19, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !7, retainedNodes: !39)
!99 = !DISubroutineType(types: !100)
!100 = !{null, !101, !20}
!101 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!102 = !DILocalVariable(name: "e", arg: 1, scope: !98, file: !2, line: 19, type: !101)
!103 = !DILocation(line: 19, column: 34, scope: !98)
!104 = !DILocalVariable(name: "celsius", arg: 2, scope: !98, file: !2, line: 19, type: !20)
!105 = !DILocation(line: 19, column: 44, scope: !98)
!106 = !DILocalVariable(name: "r", scope: !98, file: !2, line: 20, type: !9)
!107 = !DILocation(line: 20, column: 19, scope: !98)
!108 = !DILocation(line: 20, column: 41, scope: !98)
!109 = !DILocation(line: 21, column: 16, scope: !98)
!110 = !DILocation(line: 21, column: 3, scope: !98)
!111 = !DILocation(line: 21, column: 6, scope: !98)
!112 = !DILocation(line: 21, column: 14, scope: !98)
!113 = !DILocation(line: 22, column: 1, scope: !98)
!114 = distinct !DISubprogram(name: "escalate", scope: !2, file: !2, line: 24, type: !115, scopeLine: 24, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !7, retainedNodes: !39)
!115 = !DISubroutineType(types: !116)
!116 = !{null, !101}
!117 = !DILocalVariable(name: "e", arg: 1, scope: !114, file: !2, line: 24, type: !101)
!118 = !DILocation(line: 24, column: 36, scope: !114)
!119 = !DILocalVariable(name: "a", scope: !114, file: !2, line: 25, type: !21)
!120 = !DILocation(line: 25, column: 17, scope: !114)
!121 = !DILocation(line: 25, column: 37, scope: !114)
!122 = !DILocation(line: 26, column: 41, scope: !114)
!123 = !DILocation(line: 26, column: 44, scope: !114)
!124 = !DILocation(line: 26, column: 52, scope: !114)
!125 = !DILocation(line: 26, column: 55, scope: !114)
!126 = !DILocation(line: 26, column: 61, scope: !114)
!127 = !DILocation(line: 26, column: 3, scope: !114)
!128 = !DILocation(line: 27, column: 1, scope: !114)
