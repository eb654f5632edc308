// A sourceURL comment names evaluated code in stacks.
const code = 'new Error()\n//# sourceURL=user.js';
for (const e of [
  (0, eval)(code),
  new Function(`return ${code}`)(),
  require('node:vm').runInThisContext(code),
])
  console.log(e.stack.split('\n')[1].trim());
