/* A PS-X EXE is a header of one sector, and then whole sectors that the BIOS loads. */
ENTRY(__start)
SECTIONS {
    . = 0x80010000 - 0x800;
    .header : {
        LONG(0x582D5350) LONG(0x45584520) /* "PS-X EXE" */
        . = 0x10;
        LONG(__start) LONG(0) LONG(ADDR(.text)) LONG(loaded_end - ADDR(.text))
        . = 0x30;
        LONG(0x801FFF00) /* the stack */
        . = 0x800;
    }
    .text : { *(.text .text.*) }
    .data : {
        *(.rodata .rodata.* .data .data.* .sdata .sdata.*)
        BYTE(0)
        . = ALIGN(0x800);
    }
    loaded_end = .;
    .bss (NOLOAD) : {
        *(.sbss .sbss.* .scommon .bss .bss.* COMMON)
        . = ALIGN(8);
    }
    heap_start = .;
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .note* .eh_frame) }
}
