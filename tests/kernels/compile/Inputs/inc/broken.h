#define BAD(x) (x + nope)
int helper(int a) { return a + zip; }
