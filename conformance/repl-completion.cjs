// Completion finds variables, members, commands, modules and files.
const { PassThrough } = require('node:stream');
const { at } = require('./fixtures/project.cjs')({
  'node_modules/left-pad/index.js': '',
  'notes/monday.txt': '',
  'parts/gear.js': '',
  'parts/gasket.json': '',
});
process.chdir(at('.'));
const server = require('node:repl').start({ input: new PassThrough(), output: new PassThrough(), allowBlockingCompletions: true });
server.write('const shelf = { box: { nails: 3, Nuts: 4 }, "top row": [], get lid() { return { hinge: 1 }; } };\n');
server.write('let shelfKey = "box"; class Shelving { static build() {} }\n');
server.write('const lookup = new Map([[1, 2]]); var hidden = new Proxy({ inside: 1 }, {});\n');
for (const line of [
  'shel', 'shelf.box.n', 'shelf?.bo', 'shelf[shelfKey].nails.toFi', 'shelf["top" + " row"].flatM', 'Shelving.bu', 'lookup.forE',
  '"text".padS', 'typeof shelfK', 'let shel', 'shelf.lid.h', 'hidden.in', 'missing.a', 'path.posix.basen', '.he',
  'require("left', 'require("./parts/g', 'import("./parts/ge', 'require("node:wor', 'fs.readFileSync("notes/mo',
]) {
  server.complete(line, (error, [candidates]) => console.log(line, '->', error ?? candidates));
}
server.close();
