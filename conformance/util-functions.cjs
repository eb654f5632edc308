// format, promisify, parseArgs, MIMEType, styleText, parseEnv and the other small functions.
const util = require('node:util');

const attempt = (fn) => {
  try {
    console.log(fn());
  } catch ({ code, message }) {
    console.log(code, message);
  }
};

console.log(util.format('%s|%d|%i|%f|%j|%O|%c|%%|%x', { a: { b: 1 } }, '0x10', 1.9, '2.5e', [1], 'q', 'css', 'rest'));
console.log(Object.keys(util.types).filter((name) => util.types[name](new Uint8Array())).sort());
console.log(util.diff(['a', 'b', 'c'], ['a', 'c', 'd']));
console.log(util.getSystemErrorName(-2), util.getSystemErrorMessage(-13), util.toUSVString('a\ud800'));
console.log(JSON.stringify(util.styleText(['bold', 'red'], 'x', { validateStream: false })));
console.log(util.stripVTControlCharacters('\x1b[1;31mred\x1b[0m \x1b]8;;http://a.test\x07link\x1b]8;;\x07'));
console.log(util.parseEnv('B="two\\nlines" # note\r\nexport A = one # note\r\nbroken\r\nC=\'#\''));
attempt(() => util.styleText('mauve', 'x').length);

const options = { file: { type: 'string', short: 'f', multiple: true }, color: { type: 'boolean', short: 'c', default: true } };
for (const args of [['-cfa', '--file=b', '--no-color', '--', '-x'], ['--file'], ['-f', '-c'], ['--color=1'], ['--what']]) {
  attempt(() => util.parseArgs({ args, options, allowPositionals: true, allowNegative: true }));
}

attempt(() => String(new util.MIMEType(' Text/HTML ; Charset="utf\\-8" junk;a=;b="";charset=other;c=x y ')));
attempt(() => new util.MIMEType('text/ht ml'));

util.promisify((a, done) => done(null, a + 1))(1).then(console.log);
util.callbackify(() => Promise.reject(null))((error) => console.log(error.code, error.reason));
