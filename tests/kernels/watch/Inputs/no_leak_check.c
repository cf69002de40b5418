/* The hosts of the tests leak on purpose, and so does the driver. */
int __lsan_is_turned_off(void) { return 1; }
