"""Names that belong to the standard libraries of C, C++ and POSIX, unless a file sees the project's own."""

from __future__ import annotations

import re

STANDARD_HEADERS = re.compile(
    r"\w+|(?:sys|linux|net|netinet|arpa)/.*|(?:assert|complex|ctype|dirent|dlfcn|errno|fcntl|float|getopt|inttypes"
    r"|limits|locale|math|memory|poll|pthread|regex|sched|semaphore|setjmp|signal|std\w+|strings?|threads|time|unistd"
    r"|wchar|windows)\.h"
)
STANDARD_FUNCTIONS = re.compile(
    r"(?:v?(?:f|s|sn|d|as)?printf|v?[fs]?scanf|f?puts|f?putc|putchar|f?getc|fgets|getchar|ungetc|perror|setv?buf"
    r"|f(?:d|re)?open|f(?:close|flush|read|write|seek|tell|eof|error|ileno)|rewind|remove|rename|tmpfile"
    r"|(?:m|c|re|aligned_)alloc|free|abort|_?exit|atexit|(?:get|set|unset)env|system|qsort|bsearch|s?rand|l?l?abs"
    r"|ato(?:i|l|ll|f)|strto(?:u?ll?|d|f|k|k_r)|mem(?:cpy|move|set|cmp|chr)|wcs(?:len|n?cmp|n?cpy|r?chr)"
    r"|str(?:n?len|n?cpy|n?cat|n?cmp|n?casecmp|n?dup|r?chr|str|c?spn|pbrk|error|coll|ftime)"
    r"|is(?:alnum|alpha|digit|xdigit|space|upper|lower|print|punct|cntrl|graph|nan|inf|atty)|to(?:upper|lower)"
    r"|(?:a?sin|a?cos|a?tan|atan2|sqrt|pow|exp|log|log2|log10|floor|ceil|round|fabs|fmod|ldexp|frexp)f?"
    r"|assert|static_assert|offsetof|va_(?:start|end|arg|copy)|setjmp|longjmp|signal|raise|setlocale"
    r"|time|clock|difftime|mktime|(?:local|gm)time(?:_r)?|clock_gettime|gettimeofday|(?:u|nano)?sleep"
    r"|open|close|p?readv?|p?writev?|lseek|[fl]?stat|fcntl|ioctl|dup2?|pipe|fork|exec[lv][pe]?|waitpid|kill|getpid"
    r"|unlink|mkdir|rmdir|chdir|getcwd|access|fsync|ftruncate|(?:open|read|close)dir|mmap|munmap|sysconf|poll|select"
    r"|socket|bind|listen|accept|connect|shutdown|(?:send|recv)(?:msg)?|sendto|recvfrom|[gs]etsockopt|hton[sl]|ntoh[sl]"
    r"|sig(?:action|emptyset|addset|fillset|procmask)|dl(?:open|sym|close|error)|pthread_\w+|__builtin_\w+)"
)
# These are distinct types on every platform, unlike `size_t` and `unsigned long`.
DISTINCT_NUMBER_TYPES = frozenset({"bool", "char", "wchar_t", "short", "int", "long", "long long", "float", "double"})
_NUMBER = re.compile(
    r"(?:(?:un)?signed|long|short|int|char|double| )+|bool|float|number|(?:s?size|ptrdiff|u?int\w+|w?char\d*)_t"
)


def is_number(type_name: str) -> bool:
    return _NUMBER.fullmatch(type_name) is not None
