// A `Console` of one's own, and its options.
const { Console } = require('node:console');
const { PassThrough, Writable } = require('node:stream');

function printed(options, print) {
  const [stdout, stderr] = [new PassThrough({ encoding: 'utf8' }), new PassThrough({ encoding: 'utf8' })];
  try {
    print(new Console({ stdout, stderr, ...options }));
    console.log(JSON.stringify([stdout.read(), stderr.read()]));
  } catch (error) {
    console.log(error.code ?? error.message);
  }
}

printed({}, (own) => { own.info('%d%%', 5); own.warn({ a: 1 }); own.count(); own.count(); own.assert(false, 'broken'); });
printed({ stderr: undefined }, (own) => own.error('one stream'));
printed({ colorMode: true }, (own) => own.log(1, 'text'));
printed({ inspectOptions: { depth: 0 } }, (own) => own.log({ a: { b: 1 } }));
printed({ groupIndentation: 3 }, (own) => { own.group('title'); own.log('a\nb'); own.groupEnd(); own.log('c'); });
const broken = () => new Writable({ write() { throw new Error('cannot write'); } });
printed({ stdout: broken() }, (own) => own.log('ignored'));
printed({ stdout: broken(), ignoreErrors: false }, (own) => own.log('thrown'));
for (const options of [{ stdout: {} }, { colorMode: 'yes' }, { colorMode: true, inspectOptions: { colors: false } }, { groupIndentation: -1 }]) {
  printed(options, () => {});
}
