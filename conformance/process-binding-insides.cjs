// The undocumented insides that published packages use, each in the way that they use it.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const zlib = require('node:zlib');
const { at } = require('./fixtures/project.cjs')({ 'a.txt': '' });

const constants = process.binding('constants');
console.log(constants.fs.O_RDWR, constants.os.errno.ENOENT, constants.zlib.Z_FINISH, constants.crypto.RSA_PKCS1_PADDING);
const natives = process.binding('natives');
console.log(['fs', 'fs/promises', 'test', 'lodash'].map((name) => typeof natives[name]));
const uv = process.binding('uv');
console.log(uv.UV_ENOENT, uv.UV_EOF, uv.errname(-2), uv.getErrorMap().get(-13), uv === process.binding('uv'));
console.log(Object.keys(process.binding('util')).sort().join(), process.binding('util').isDate(new Date()));
console.log(process.binding('buffer').kStringMaxLength === require('node:buffer').kStringMaxLength, process.binding('config').hasIntl);
for (const name of ['http_parser', 'toString', undefined]) {
  try {
    process.binding(name);
  } catch (error) {
    console.log(error.message, error.code);
  }
}

const { isTTY, TTY } = process.binding('tty_wrap');
console.log(isTTY(fs.openSync(at('a.txt'))), typeof TTY);

const launcher = process.binding('spawn_sync');
const { spawn } = launcher;
launcher.spawn = function (options) {
  console.log(options.file, options.args);
  return spawn.call(this, { ...options, envPairs: [...options.envPairs, 'ADDED=by the wrapper'] });
};
console.log(execFileSync('sh', ['-c', 'cat; echo $ADDED'], { input: 'input, ', encoding: 'utf8' }));

const original = Buffer.from(Array.from({ length: 5000 }, (_, i) => i * i).join());
const packed = zlib.deflateSync(original);
const inflater = zlib.createInflate({ chunkSize: 1000 });
const parts = [];
for (let room = 0, left = packed.length; room === 0; ) {
  inflater._handle.writeSync(zlib.constants.Z_FINISH, packed, packed.length - left, left, inflater._outBuffer, inflater._outOffset, 1000);
  [room, left] = inflater._writeState;
  parts.push(Buffer.from(inflater._outBuffer.subarray(0, 1000 - room)));
}
console.log(parts.length, Buffer.concat(parts).equals(original), inflater._writeState[1]);

const hook = require('node:async_hooks').createHook({ init() {} }).enable();
const timer = setTimeout(() => {}, 1000);
hook.disable();
const refed = Object.getOwnPropertySymbols(timer).find((symbol) => symbol.description === 'refed');
console.log(timer[refed], timer.unref()[refed]);

const files = process.binding('fs');
console.log([at('a.txt'), at('.'), at('missing')].map((path) => files.internalModuleStat(path)));
const request = new files.FSReqCallback();
request.oncomplete = (error, written) => console.log(error, written, fs.readFileSync(at('a.txt'), 'utf8'));
files.writeBuffers(fs.openSync(at('a.txt'), 'w'), [Buffer.from('ab'), Buffer.from('c')], null, request);
