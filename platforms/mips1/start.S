    .text
    .globl __start, linux_call

/* The stack starts with the count of the arguments, the program's name, and the arguments. */
__start:
    addiu $a0, $sp, 8
    addiu $sp, $sp, -16
    jal run_game
    move $a0, $v0
    li $a3, 4001 /* exit */

/* See system.h. */
linux_call:
    move $v0, $a3
    syscall
    beqz $a3, 1f
    li $v0, -1
1:  jr $ra
