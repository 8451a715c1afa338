/* Preloaded into slurmd, so that its made-up hardware has enough memory for any RealMemory. */
#include <unistd.h>

long __sysconf(int name);

long sysconf(int name) { return name == _SC_PHYS_PAGES ? 1L << 40 : __sysconf(name); }
