// Programs call `create…` functions with `new`, which an arrow function or a method would refuse.
const calls = [
  ['async_hooks', 'createHook', {}],
  ['domain', 'create'],
  ['module', 'createRequire', __filename],
  ['perf_hooks', 'createHistogram'],
  ['readline/promises', 'createInterface', require('node:stream').Readable.from([])],
  ['vm', 'createContext'],
  ['vm', 'createScript', '1'],
  ['zlib', 'createGzip'],
  ['zlib', 'createBrotliDecompress'],
  ['http', 'createServer'],
  ['net', 'createServer'],
];
for (const [module, name, argument] of calls) {
  const create = require(`node:${module}`)[name];
  console.log(name, new create(argument).constructor === create(argument).constructor);
}
