// Multiplies two matrices in blocks. Usage: product ijk|ikj|jki ROWS INNER COLUMNS
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 512, ROUNDS = 2 };

static float a[N][N], b[N][N], c[N][N];
static int rows, inner, columns;

#define EACH(x, first, count) for (int x = first; x < first + count; x++)

static void ijk(int i0, int k0, int j0) {
	EACH(i, i0, rows) EACH(j, j0, columns) EACH(k, k0, inner) c[i][j] += a[i][k] * b[k][j];
}

static void ikj(int i0, int k0, int j0) {
	EACH(i, i0, rows) EACH(k, k0, inner) EACH(j, j0, columns) c[i][j] += a[i][k] * b[k][j];
}

static void jki(int i0, int k0, int j0) {
	EACH(j, j0, columns) EACH(k, k0, inner) EACH(i, i0, rows) c[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char **argv) {
	if (argc != 5) return 2;
	void (*block)(int, int, int) = !strcmp(argv[1], "ijk") ? ijk : !strcmp(argv[1], "ikj") ? ikj : jki;
	rows = atoi(argv[2]);
	inner = atoi(argv[3]);
	columns = atoi(argv[4]);

	EACH(i, 0, N) EACH(j, 0, N) {
		a[i][j] = (i + j) % 7;
		b[i][j] = (i * j) % 5;
	}
	EACH(round, 0, ROUNDS)
		for (int i = 0; i < N; i += rows)
			for (int k = 0; k < N; k += inner)
				for (int j = 0; j < N; j += columns) block(i, k, j);
	printf("%g\n", c[N - 1][N - 1]);
}
