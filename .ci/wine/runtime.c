// As much of Microsoft's C runtime as a Rust program or library needs before its own code starts.
#include <windows.h>

#define IN_SECTION(name) __attribute__((section(name), used))

// The linker sorts sections by the part after `$`, so each pair encloses what Rust puts between.
IN_SECTION(".tls") char _tls_start = 0;
IN_SECTION(".tls$ZZZ") char _tls_end = 0;
IN_SECTION(".CRT$XLA") void *const first_tls_callback = 0;
IN_SECTION(".CRT$XLZ") void *const last_tls_callback = 0;
IN_SECTION(".CRT$XCA") void *const first_constructor = 0;
IN_SECTION(".CRT$XCZ") void *const last_constructor = 0;

ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    (ULONG_PTR)&_tls_start,
    (ULONG_PTR)&_tls_end,
    (ULONG_PTR)&_tls_index,
    (ULONG_PTR)(&first_tls_callback + 1),
};

void _initterm(void *const *first, void *const *last);

void run_constructors(void) { _initterm(&first_constructor, &last_constructor); }

BOOL _DllMainCRTStartup(void *library, DWORD reason, void *reserved) {
    if (reason == DLL_PROCESS_ATTACH) run_constructors();
    return TRUE;
}

// The linker wants these, and nothing depends on what they do.
int _fltused;
int atexit(void (*function)(void)) { return 0; }
void __mingw_raise_matherr() {}
__asm__(".data\n.globl \"??_7type_info@@6B@\"\n\"??_7type_info@@6B@\": .quad 0\n.text");

// The stack probe, under MinGW's name for it.
__asm__(".globl __chkstk\n__chkstk: jmp ___chkstk_ms");
