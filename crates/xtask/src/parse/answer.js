// Compiles a file both ways, and runs neither. A bad regular expression literal is an early error, so it shows too.
const fs = require('node:fs');
const vm = require('node:vm');

const compilers = {
  CommonJS: (text) => vm.compileFunction(text, ['exports', 'require', 'module', '__filename', '__dirname']),
  module: (text) => new vm.SourceTextModule(text),
};

/** The verdicts on one line, and then the message of each error. */
function answer(path) {
  const text = fs.readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  const verdicts = [];
  const messages = [];
  for (const [goal, compile] of Object.entries(compilers)) {
    try {
      compile(text);
      verdicts.push(`${goal} parses`);
    } catch (error) {
      verdicts.push(`${goal} throws ${error.name}`);
      messages.push(`  ${goal}: ${error.message.slice(0, 200)}`);
    }
  }
  return [verdicts.join(', '), ...messages].join('\n');
}
