    .text
    .globl __start, bios_write

__start:
    la $t0, loaded_end
    la $t1, heap_start
    b 2f
1:  sw $zero, 0($t0)
    addiu $t0, $t0, 4
2:  bne $t0, $t1, 1b
    li $sp, 0x801FFF00 - 16
    jal run_game
3:  b 3b

/* int bios_write(int file, const char *text, size_t size) */
bios_write:
    li $t1, 0x35
    li $t2, 0xB0
    jr $t2
