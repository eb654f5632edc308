// The awaiting caller stays in the stack across Promise.all and race, for await, and a then callback that throws.
async function fail() {
  await null;
  throw new Error('x');
}
async function* rows() {
  await fail();
}
const ways = {
  direct: fail,
  all: () => Promise.all([fail()]),
  race: () => Promise.race([fail()]),
  loop: async () => {
    for await (const _ of rows());
  },
  callback: () =>
    Promise.resolve().then(() => {
      throw new Error('x');
    }),
};
for (const [name, way] of Object.entries(ways))
  await (async function caller() {
    try {
      await way();
    } catch (e) {
      console.log(name, e.stack.includes('async caller'));
    }
  })();
