// bcryptprimitives.dll. Rust's std imports this function from it, and Wine 8 has none.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL ProcessPrng(void *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
