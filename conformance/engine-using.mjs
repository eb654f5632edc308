// `using` disposes in reverse order however a block ends, and the stacks do the same by hand.
const log = [];
const flush = (title) => console.log(`${title}: ${log.splice(0).join(' ')}`);
const resource = (name, error) => ({
  [Symbol.dispose]() {
    log.push(name);
    if (error) throw error;
  },
});
const slow = (name, error) => ({
  async [Symbol.asyncDispose]() {
    await null;
    log.push(name);
    if (error) throw error;
  },
});

function returns() {
  using a = resource('a'), none = null, b = resource('b');
  return 'returned';
}
log.push(returns());
outer: for (using item of [resource('first'), resource('second'), resource('never')]) {
  for (using inner = resource('inner'); ; ) {
    if (log.includes('first')) break outer;
    continue outer;
  }
}
flush('jumps');

function* generator() {
  using held = resource('held');
  yield 1;
}
{
  using iterator = generator();
  iterator.next();
}
const stopped = generator();
stopped.next();
log.push(stopped.return('value').value);
flush('generators');

try {
  using a = resource('a', 'from a'), b = resource('b', 'from b');
  throw 'from body';
} catch (error) {
  log.push(error.name, error.message, error.error, error.suppressed.error, error.suppressed.suppressed, error instanceof Error);
}
for (const value of [1, {}]) {
  try {
    using kept = resource('kept'), bad = value;
  } catch (error) {
    log.push(error.name);
  }
}
flush('errors');

async function waits(error) {
  await using a = slow('a', error), b = resource('b');
  using c = resource('c');
  return 'result';
}
log.push(await waits(), await waits('rejected').catch(String));
for (await using item of [slow('x'), slow('y')]) log.push('body');
flush('async');

const stack = new DisposableStack();
stack.use(resource('used'));
stack.adopt('adopted', (value) => log.push(value));
const moved = stack.move();
moved.defer(() => log.push('deferred'));
log.push(stack.disposed, moved.disposed);
moved.dispose();
const later = new AsyncDisposableStack();
later.use(slow('one', 'failed'));
later.defer(async () => log.push('two'));
log.push(await later.disposeAsync().catch(String));
flush('stacks');

const using = (value) => value;
log.push(using('a name'), { using }.using(2));
flush('identifier');
await using last = { [Symbol.asyncDispose]: async () => console.log('module ended') };
