; Debug info and TBAA tags, with nodes out of order and written in place.
@counts = global [2 x [3 x i32]] zeroinitializer, !dbg !DIGlobalVariableExpression(var: !10, expr: !DIExpression())

define i32 @area(ptr %shape) !dbg !3 {
  %copy = alloca i64, !DIAssignID !9
    #dbg_assign(i1 poison, !6, !DIExpression(), !9, ptr %copy, !DIExpression(), !8)
    #dbg_value(ptr %shape, !5, !DIExpression( ), !8)
    #dbg_value(!DIArgList(ptr %shape, ptr %copy), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus), !8)
    #dbg_value(i32 %side, !6, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !8)
  %side = load i32, ptr %shape, !dbg !DILocation(line: 21, column: 9, scope: !7, inlinedAt: !8), !tbaa !30
    #dbg_label(!DILabel(scope: !3, name: "done", file: !1, line: 6), !8)
  ret i32 %side, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, retainedTypes: !{!21}, emissionKind: FullDebug)
!1 = !DIFile(filename: "sh\C3\A4pe.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "area", file: !1, line: 4, type: !DISubroutineType(types: !{!20, !21, null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "side", linkageName: "_Z4side", file: !1, line: 20, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "shape", arg: 1, scope: !3, file: !1, line: 4, type: !21)
!6 = !DILocalVariable(name: "copy", scope: !3, file: !1, line: 5, type: !22)
!7 = !DILexicalBlockFile(scope: !4, file: !DIFile(filename: "side.h", directory: "/inc"), discriminator: 0)
!8 = !DILocation(line: 5, column: 3, scope: !3)
!9 = distinct !DIAssignID()
!10 = distinct !DIGlobalVariable(name: "counts", scope: !0, file: !1, line: 2, type: !25)
!25 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, size: 192, elements: !{!DISubrange(count: 2), !DISubrange(lowerBound: 1, upperBound: 3)})
!20 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !DIDerivedType(tag: DW_TAG_const_type, baseType: !22))
!22 = !DIDerivedType(tag: DW_TAG_typedef, name: "Shape", baseType: !23)
!23 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !24)
!24 = !{
  !DIDerivedType(tag: DW_TAG_member, name: "kind", baseType: !20, size: 3, offset: 9, flags: DIFlagPublic | DIFlagBitField, extraData: i64 0),
  !DIDerivedType(tag: DW_TAG_member, name: "side", baseType: !20, size: 32, offset: 32),
  !DIDerivedType(tag: DW_TAG_member, name: "rest", baseType: !26, offset: 64)
}
!26 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, elements: !{!DISubrange(count: -1)})
!30 = !{!31, !33, i64 12}
!31 = !{!"scene", !33, i64 0, !32, i64 8, !33, i64 16}
!32 = !{!"shape", !33, i64 0, !33, i64 4}
!33 = !{!"int", !{!"root"}, i64 0}
