/* The opcodes of AngelScript 2.35.1 in the order of their numbers, each with the arguments that the saved stream holds:
 * w has 16 bits, d 32 and q 64. */
#ifndef CHERUB_ANGELSCRIPT_OPCODES_H
#define CHERUB_ANGELSCRIPT_OPCODES_H

/* clang-format off */
#define AS_OPCODES(X) \
    X(PopPtr, "") X(PshGPtr, "q") X(PshC4, "d") X(PshV4, "w") X(PSF, "w") X(SwapPtr, "") X(NOT, "w") X(PshG4, "q") \
    X(LdGRdR4, "wq") X(CALL, "d") X(RET, "w") X(JMP, "d") X(JZ, "d") X(JNZ, "d") X(JS, "d") X(JNS, "d") X(JP, "d") \
    X(JNP, "d") X(TZ, "") X(TNZ, "") X(TS, "") X(TNS, "") X(TP, "") X(TNP, "") X(NEGi, "w") X(NEGf, "w") \
    X(NEGd, "w") X(INCi16, "") X(INCi8, "") X(DECi16, "") X(DECi8, "") X(INCi, "") X(DECi, "") X(INCf, "") \
    X(DECf, "") X(INCd, "") X(DECd, "") X(IncVi, "w") X(DecVi, "w") X(BNOT, "w") X(BAND, "www") X(BOR, "www") \
    X(BXOR, "www") X(BSLL, "www") X(BSRL, "www") X(BSRA, "www") X(COPY, "wd") X(PshC8, "q") X(PshVPtr, "w") \
    X(RDSPtr, "") X(CMPd, "ww") X(CMPu, "ww") X(CMPf, "ww") X(CMPi, "ww") X(CMPIi, "wd") X(CMPIf, "wd") \
    X(CMPIu, "wd") X(JMPP, "w") X(PopRPtr, "") X(PshRPtr, "") X(STR, "w") X(CALLSYS, "d") X(CALLBND, "d") \
    X(SUSPEND, "") X(ALLOC, "qd") X(FREE, "wq") X(LOADOBJ, "w") X(STOREOBJ, "w") X(GETOBJ, "w") X(REFCPY, "q") \
    X(CHKREF, "") X(GETOBJREF, "w") X(GETREF, "w") X(PshNull, "") X(ClrVPtr, "w") X(OBJTYPE, "q") X(TYPEID, "d") \
    X(SetV4, "wd") X(SetV8, "wq") X(ADDSi, "wd") X(CpyVtoV4, "ww") X(CpyVtoV8, "ww") X(CpyVtoR4, "w") \
    X(CpyVtoR8, "w") X(CpyVtoG4, "wq") X(CpyRtoV4, "w") X(CpyRtoV8, "w") X(CpyGtoV4, "wq") X(WRTV1, "w") \
    X(WRTV2, "w") X(WRTV4, "w") X(WRTV8, "w") X(RDR1, "w") X(RDR2, "w") X(RDR4, "w") X(RDR8, "w") X(LDG, "q") \
    X(LDV, "w") X(PGA, "q") X(CmpPtr, "ww") X(VAR, "w") X(iTOf, "w") X(fTOi, "w") X(uTOf, "w") X(fTOu, "w") \
    X(sbTOi, "w") X(swTOi, "w") X(ubTOi, "w") X(uwTOi, "w") X(dTOi, "ww") X(dTOu, "ww") X(dTOf, "ww") X(iTOd, "ww") \
    X(uTOd, "ww") X(fTOd, "ww") X(ADDi, "www") X(SUBi, "www") X(MULi, "www") X(DIVi, "www") X(MODi, "www") \
    X(ADDf, "www") X(SUBf, "www") X(MULf, "www") X(DIVf, "www") X(MODf, "www") X(ADDd, "www") X(SUBd, "www") \
    X(MULd, "www") X(DIVd, "www") X(MODd, "www") X(ADDIi, "wwd") X(SUBIi, "wwd") X(MULIi, "wwd") X(ADDIf, "wwd") \
    X(SUBIf, "wwd") X(MULIf, "wwd") X(SetG4, "qd") X(ChkRefS, "") X(ChkNullV, "w") X(CALLINTF, "d") X(iTOb, "w") \
    X(iTOw, "w") X(SetV1, "wd") X(SetV2, "wd") X(Cast, "d") X(i64TOi, "ww") X(uTOi64, "ww") X(iTOi64, "ww") \
    X(fTOi64, "ww") X(dTOi64, "w") X(fTOu64, "ww") X(dTOu64, "w") X(i64TOf, "ww") X(u64TOf, "ww") X(i64TOd, "w") \
    X(u64TOd, "w") X(NEGi64, "w") X(INCi64, "") X(DECi64, "") X(BNOT64, "w") X(ADDi64, "www") X(SUBi64, "www") \
    X(MULi64, "www") X(DIVi64, "www") X(MODi64, "www") X(BAND64, "www") X(BOR64, "www") X(BXOR64, "www") \
    X(BSLL64, "www") X(BSRL64, "www") X(BSRA64, "www") X(CMPi64, "ww") X(CMPu64, "ww") X(ChkNullS, "w") \
    X(ClrHi, "") X(JitEntry, "q") X(CallPtr, "w") X(FuncPtr, "q") X(LoadThisR, "wd") X(PshV8, "w") X(DIVu, "www") \
    X(MODu, "www") X(DIVu64, "www") X(MODu64, "www") X(LoadRObjR, "wwd") X(LoadVObjR, "wwd") X(RefCpyV, "wq") \
    X(JLowZ, "d") X(JLowNZ, "d") X(AllocMem, "wd") X(SetListSize, "wdd") X(PshListElmnt, "wd") \
    X(SetListType, "wdd") X(POWi, "www") X(POWu, "www") X(POWf, "www") X(POWd, "www") X(POWdi, "www") \
    X(POWi64, "www") X(POWu64, "www") X(Thiscall1, "d")
/* clang-format on */

typedef enum as_opcode {
#define AS_OPCODE_NAME(name, arguments) AS_##name,
    AS_OPCODES(AS_OPCODE_NAME)
#undef AS_OPCODE_NAME
        AS_OPCODE_COUNT
} as_opcode;

#endif
