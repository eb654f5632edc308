// After --import, hooks see a CommonJS entry point as an import, which is how tsx gets to compile it.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/entry-`);
fs.writeFileSync(`${folder}/main.cjs`, 'console.log(require.main === module);');
fs.writeFileSync(
  `${folder}/hooks.mjs`,
  `import { registerHooks } from 'node:module';
  let isFirst = true;
  registerHooks({
    resolve(specifier, context, next) {
      if (isFirst) console.log(specifier.startsWith('file:'), context.conditions.includes('import'));
      isFirst = false;
      return next(specifier, context);
    },
  });`,
);
console.log(execFileSync(process.execPath, ['--import', './hooks.mjs', 'main.cjs'], { cwd: folder, encoding: 'utf8' }).trim());
fs.rmSync(folder, { recursive: true });
