// Password hashes, which spend nearly all their time inside WebAssembly.
const { argon2id, bcrypt, scrypt } = require('hash-wasm');

const input = { password: 'correct horse', salt: '0123456789abcdef', hashLength: 16, parallelism: 1 };

async function main() {
  console.log(await argon2id({ ...input, iterations: 8, memorySize: 64 << 10 }));
  console.log(await bcrypt({ ...input, costFactor: 13 }));
  console.log(await scrypt({ ...input, costFactor: 1 << 17, blockSize: 8 }));
}

main();
