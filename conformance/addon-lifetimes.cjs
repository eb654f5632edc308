// Node-API's references and finalizers, an instance for each worker, and the end of a runtime.
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const { writeSync } = require('node:fs');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { compileAddon } = require('../examples/cures/build-addon.cjs');

const print = (...words) => writeSync(1, `${words.join(' ')}\n`);

async function collect() {
  for (let round = 0; round < 3; round++) {
    await nextTurn();
    gc();
  }
  await nextTurn();
}

const scenes = {
  async references(addon) {
    addon.hold({ name: 'kept' });
    await collect();
    print(addon.held().name);
    addon.weaken();
    await collect();
    print(addon.held());
    try {
      addon.weaken();
    } catch (error) {
      print(error.message);
    }
  },

  async finalizers(addon) {
    addon.onGone({}, 'a plain object went');
    addon.onGoneCancelled({});
    print('not before the loop turns');
    await collect();
    (() => {
      const cycle = addon.onGone({}, 'a cycle went');
      cycle.self = cycle;
    })();
    await collect();
    let part = addon.lend('lent bytes').subarray(5);
    await collect();
    print(`${part}`);
    try {
      structuredClone(part, { transfer: [part.buffer] });
    } catch (error) {
      print(error.name);
    }
    part = null;
    await collect();
    print('done');
  },

  ending(addon) {
    addon.setData('instance data');
    globalThis.kept = [addon.onGone({}, 'older object'), addon.onGone({}, 'newer object')];
    addon.atEnd('older hook');
    addon.atEnd('newer hook');
    process.on('exit', () => print('exit'));
  },

  asyncHook: (addon) => addon.atEndLater(),

  earlyExit(addon) {
    addon.atEnd('not after process.exit');
    process.exit();
  },

  async workers(addon, path) {
    addon.setData('data of the main thread');
    const source = `const addon = require(${JSON.stringify(path)});
      const found = addon.getData();
      addon.setData('data of the worker');
      addon.atEnd('hook of the worker');
      require('node:worker_threads').parentPort.postMessage(found);
      for (;;);`;
    const worker = new Worker(source, { eval: true });
    print('the worker found', `${(await once(worker, 'message'))[0]}`);
    await worker.terminate();
    print('still', addon.getData());
  },
};

const [scene, path] = process.argv.slice(2);
if (scene) {
  scenes[scene](require(path), path);
} else {
  const addon = compileAddon(`${__dirname}/fixtures/addons/lifetimes.c`);
  for (const name of Object.keys(scenes)) {
    console.log(`== ${name}\n${execFileSync(process.execPath, ['--expose-gc', __filename, name, addon])}`);
  }
}
