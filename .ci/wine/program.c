// A program's entry point. It is apart from runtime.c because a library has no `main`.
void run_constructors(void);
void exit(int status);
int main(int count, char **arguments);

void mainCRTStartup(void) {
    run_constructors();
    // Rust asks Windows for its arguments.
    exit(main(0, 0));
}
