// POSIX and Windows paths, and glob patterns.
const { posix, win32 } = require('node:path');

const show = (path, inputs) => {
  for (const input of inputs) {
    const parts = path.parse(input);
    console.log(JSON.stringify([input, path.normalize(input), path.dirname(input), Object.values(parts), path.format(parts)]));
  }
};
show(posix, ['', '/', '//a', 'a//b/', '../a/../../b', '/é/.rc', 'a.tar.gz', 'a/..']);
show(win32, ['C:', 'C:a\\..\\..', 'c:/a/b.txt', '\\\\host\\share\\x\\..\\..', '\\\\?\\C:\\x', 'a/../D:x', 'NUL:x']);
console.log(posix.resolve('/a', 'b', '../c/'), posix.relative('/a/b', '/a/bc/d'), posix.join('a', '', '/b'));
console.log(win32.resolve('C:\\a', 'D:\\b', 'C:c'), win32.relative('C:\\A\\b', 'c:\\a\\c'), win32.toNamespacedPath('C:/a'));

const files = ['a.js', '.a.js', 'src/a.js', 'src/deep/b.ts', 'src/.git/c.js', 'v2.md', 'src/'];
for (const pattern of ['*.js', '**/*.{js,ts}', 'src/**', 'v[0-9].m?', '!(a).*', '+(a|.).js', 'v{1..3}.md', '[[:alpha:]]*']) {
  console.log(pattern, files.filter((file) => posix.matchesGlob(file, pattern)));
}
try {
  posix.resolve('a', 1);
} catch (error) {
  console.log(error.message);
}
