// Package windowstest holds only tests, of the command on Windows. The command's other tests need a Unix shell.
// TUNE_TEST_BINARY names the tune.exe to test.
package windowstest
