import { load } from 'native:loader';
import { validateBoolean } from '../../internal/validators.js';

function finished(stream, options) {
  if (options?.cleanup) validateBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const unwatch = load('stream/finished.js').finished(stream, options, (error) => {
      if (options?.cleanup) unwatch();
      if (error) reject(error);
      else resolve();
    });
  });
}

function isOptions(value) {
  const { isIterable, isNodeStream, isWebStream } = load('stream/status.js');
  return (
    typeof value === 'object' &&
    value !== null &&
    !isNodeStream(value) &&
    !isIterable(value) &&
    !isWebStream(value)
  );
}

function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? stages.pop() : undefined;
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    load('stream/pipeline.js').runPipeline(stages, settle, options);
  });
}

export default { finished, pipeline };
