// A WASI program works on the files beneath its preopened folder, and on no others.
const fs = require('node:fs');
const { WASI } = require('node:wasi');
const { run, show } = require('./fixtures/wasm.cjs');

const project = require('./fixtures/project.cjs')({ 'box/note': 'inside', secret: 'outside' });
fs.symlinkSync('../secret', project.at('box/relative'));
fs.symlinkSync(project.at('secret'), project.at('box/absolute'));
const wasi = new WASI({ version: 'preview1', args: ['app', 'é'], env: { A: 1, B: undefined }, preopens: { '/box': project.at('box') } });
const calls = wasi.wasiImport, memory = new WebAssembly.Memory({ initial: 1 }), bytes = Buffer.from(memory.buffer);
show('not started', () => calls.fd_close(9));
wasi.initialize({ exports: { memory } });

const [BOX, RESULT, PARTS, DATA, FOLLOW, CREATE, FOLDER] = [3, 0, 128, 256, 1, 1, 2];
const FILE_RIGHTS = 0x8e001ffn;
let free = 1024;
const text = (value) => [(free += 64), bytes.write(value, free)];
const result = () => bytes.readUInt32LE(RESULT);
const parts = (...lengths) => {
  lengths.reduce((at, length, index) => (bytes.writeUInt32LE(at, PARTS + 8 * index), bytes.writeUInt32LE(length, PARTS + 8 * index + 4), at + length), DATA);
  return [PARTS, lengths.length];
};
const data = () => bytes.toString('utf8', DATA, DATA + result());
const open = (path, how = 0, rights = FILE_RIGHTS) => calls.path_open(BOX, FOLLOW, ...text(path), how, rights, 0n, 0, RESULT);

console.log('args', calls.args_sizes_get(RESULT, 4), result(), calls.args_get(PARTS, DATA), bytes.toString('utf8', DATA, DATA + 7).split('\0'));
console.log('env', calls.environ_sizes_get(4, RESULT), calls.environ_get(PARTS, DATA), data().split('\0'));
console.log('preopen', calls.fd_prestat_get(BOX, PARTS), calls.fd_prestat_dir_name(BOX, DATA, 4), data(), calls.fd_prestat_get(4, PARTS));

console.log('create', calls.path_create_directory(BOX, ...text('a')), open('a/../a/new', CREATE));
const file = result();
bytes.write('hello world', DATA);
console.log('write', calls.fd_write(file, ...parts(5, 6), RESULT), result(), calls.fd_seek(file, -5n, 2, RESULT), result());
console.log('read', calls.fd_read(file, ...parts(2, 50), RESULT), data(), calls.fd_pread(file, ...parts(3), 1n, RESULT), data());
console.log('size', calls.fd_filestat_set_size(file, 4n), calls.fd_filestat_get(file, DATA), bytes[DATA + 16], bytes.readBigUInt64LE(DATA + 32));
console.log('times', calls.path_filestat_set_times(BOX, FOLLOW, ...text('a/new'), 0n, 5_000_000_000n, 4), fs.statSync(project.at('box/a/new')).mtimeMs);
console.log('rights', calls.fd_fdstat_set_rights(file, 2n, 0n), calls.fd_write(file, ...parts(1), RESULT), calls.fd_fdstat_set_rights(file, 66n, 0n));
console.log('close', calls.fd_close(file), calls.fd_close(file));

console.log('names', calls.path_rename(BOX, ...text('a/new'), BOX, ...text('a/old')), calls.path_link(BOX, 0, ...text('a/old'), BOX, ...text('twin')));
console.log('link', calls.path_symlink(...text('a/old'), BOX, ...text('pointer')), calls.path_readlink(BOX, ...text('pointer'), DATA, 64, RESULT), open('pointer'));
open('a', FOLDER, 0x4000n);
console.log('list', calls.fd_readdir(result(), DATA, 200, 0n, RESULT), result(), bytes[DATA + 20], bytes.toString('utf8', DATA + 24, DATA + 27));
console.log('remove', calls.path_remove_directory(BOX, ...text('a')), calls.path_unlink_file(BOX, ...text('a/old')), calls.path_remove_directory(BOX, ...text('a')));
console.log('missing', open('a'), open('note', FOLDER, 2n));

for (const path of ['../secret', 'relative', 'absolute', 'note/../../secret'])
  console.log(path, open(path) !== 0, calls.path_filestat_get(BOX, FOLLOW, ...text(path), DATA) !== 0);
console.log('outside', calls.path_unlink_file(BOX, ...text('../secret')), calls.path_rename(BOX, ...text('note'), BOX, ...text('../taken')), open('../made', CREATE));
console.log(fs.readdirSync(project.at('.')));
console.log('bad arguments', calls.fd_close(), calls.fd_close('3'), calls.random_get(65530, 7), calls.fd_read(0, 65532, 1, RESULT), calls.clock_time_get(9, 0n, RESULT));

const command = new WASI({ version: 'preview1' });
const program = run({ memory: { min: 1 }, imports: [['proc_exit', 'func', 'i32 ->']], funcs: { _start: ['->', 'i32.const 3 call 0 unreachable'] } }, command.wasiImport);
console.log('exit', command.start({ exports: program }));
