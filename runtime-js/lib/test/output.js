// Connects a run's events to the reporters and destinations that the flags name.

import { isTerminal, writeDirect } from 'native:console';
import { runtimeOptions } from 'native:options';
import { load, requireBuiltin } from 'native:loader';
import { importModule } from 'native:module';
import { invalidArgValue } from '../internal/errors.js';
import { hasColors } from '../util/colors.js';
import { crash, crashWith } from './failure.js';
import { FORMATTERS } from './reporters/formatters.js';

const { nextTick } = process;

const STANDARD_STREAMS = { __proto__: null, stdout: 1, stderr: 2 };

/** Goes around a `write` that a test has mocked. */
export function standardWriter(name) {
  const fd = STANDARD_STREAMS[name];
  return (text) =>
    writeDirect(fd, text) || Object.getPrototypeOf(process[name]).write.call(process[name], text);
}

function openDestination(name) {
  if (name in STANDARD_STREAMS) {
    return {
      write: standardWriter(name),
      colors: hasColors(isTerminal(STANDARD_STREAMS[name]) ? process[name] : undefined),
    };
  }
  const { writeFileSync, appendFileSync } = requireBuiltin('fs');
  const path = requireBuiltin('path').resolve(name);
  writeFileSync(path, '');
  return { write: (text) => appendFileSync(path, text), colors: false };
}

/** A built-in reporter needs no streams. */
function builtInReporter(name, { write, colors }) {
  const formatter = new (FORMATTERS[name]())({ colors });
  let pending = '';
  function flush(last = '') {
    const text = pending + last;
    pending = '';
    if (text) write(text);
  }
  const onExit = () => flush();
  process.on('exit', onExit);
  return {
    // As on Node, the results of tests that never wait come after all that those tests print.
    emit(type, data) {
      const wasEmpty = pending === '';
      pending += formatter.format(type, data);
      if (wasEmpty && pending !== '') nextTick(flush);
    },
    close() {
      process.off('exit', onExit);
      flush(formatter.finish());
    },
  };
}

async function importReporter(specifier) {
  const isPath = /^\.{0,2}\//.test(specifier);
  const namespace = await importModule(
    isPath ? load('url/convert.js').pathToFileURL(specifier).href : specifier,
  );
  const reporter = namespace.default ?? namespace;
  const isClass = reporter.prototype instanceof requireBuiltin('stream');
  return isClass ? new reporter() : reporter;
}

function customReporter(specifier, { write }) {
  const { Readable, compose } = requireBuiltin('stream');
  const events = new Readable({ objectMode: true, read() {} });
  const done = new Promise((resolve) => {
    const connect = (reporter) => {
      const stream = compose(events, reporter).on('data', (chunk) => write(String(chunk)));
      stream
        .on('end', resolve)
        .once('error', (error) => crash(() => stream.removeAllListeners('error').emit('error', error)));
    };
    importReporter(specifier).then(connect).catch(crashWith);
  });
  return {
    emit: (type, data) => events.push({ type, data }),
    close() {
      events.push(null);
      return done;
    },
  };
}

function reportersFromFlags() {
  const names = [...runtimeOptions.test.reporters];
  const destinations = [...runtimeOptions.test.destinations];
  if (names.length === 0 && destinations.length === 0) names.push('spec');
  if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (names.length !== destinations.length) {
    throw invalidArgValue(
      '--test-reporter',
      names,
      "must match the number of specified '--test-reporter-destination'",
    );
  }
  return names.map((name, index) =>
    (name in FORMATTERS ? builtInReporter : customReporter)(name, openDestination(destinations[index])),
  );
}

/** The output of a run that owns the process, and so sets its exit code. */
export function processOutput({ isChild }) {
  const reporters = isChild
    ? [load('test/wire.js').childReporter(standardWriter('stdout'))]
    : reportersFromFlags();
  return {
    emit(type, data) {
      // At once, in case the script exits before the summary.
      if (type === 'test:fail' && !data.todo && !data.skip) process.exitCode = 1;
      for (const reporter of reporters) reporter.emit(type, data);
    },
    close(success) {
      if (!success) process.exitCode = 1;
      return Promise.all(reporters.map((reporter) => reporter.close()));
    },
  };
}
