// Until the commands exist there is nothing to run.
int main() { return 1; }
