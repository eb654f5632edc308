// `v8.promiseHooks`: any number of hooks for each event, over the engine's one.

import { raiseUncaught } from 'native:process';
import { setPromiseHooks } from 'native:promise_hooks';
import { functionKind } from 'native:util';
import { invalidArgType } from '../internal/errors.js';

/** @typedef {'init' | 'before' | 'after' | 'settled'} EventName */
/** @typedef {(promise: Promise<unknown>, parent?: Promise<unknown>) => void} Hook */

/**
 * A list is replaced and never changed, so an event reaches the hooks that were there when it began.
 * @type {Record<EventName, Hook[]>}
 */
const hooks = { init: [], before: [], after: [], settled: [] };

/**
 * One function that calls all of `list`. What they throw is raised after the last has run.
 * @param {Hook[]} list
 * @returns {Hook | undefined}
 */
function combine(list) {
  if (list.length < 2) return list[0];
  return (...args) => {
    const errors = [];
    for (const hook of list) {
      try {
        hook(...args);
      } catch (error) {
        errors.push(error);
      }
    }
    for (const error of errors) raiseUncaught(error, 'uncaughtException');
  };
}

/**
 * @param {EventName} event
 * @param {Hook[]} list
 */
function replaceHooks(event, list) {
  hooks[event] = list;
  setPromiseHooks(combine(hooks.init), combine(hooks.before), combine(hooks.after), combine(hooks.settled));
}

/**
 * @param {EventName} event
 * @param {Hook} hook
 * @returns {() => void} What removes the hook.
 */
function addHook(event, hook) {
  // An async hook would make a promise, and so call itself without end.
  if (typeof hook !== 'function' || functionKind(hook).includes('Async')) {
    throw invalidArgType(`${event}Hook`, 'function', hook);
  }
  replaceHooks(event, [...hooks[event], hook]);
  return () => {
    const index = hooks[event].indexOf(hook);
    if (index >= 0) replaceHooks(event, hooks[event].toSpliced(index, 1));
  };
}

/** @type {(hook: Hook) => () => void} */
export const onInit = (hook) => addHook('init', hook);
/** @type {(hook: Hook) => () => void} */
export const onBefore = (hook) => addHook('before', hook);
/** @type {(hook: Hook) => () => void} */
export const onAfter = (hook) => addHook('after', hook);
/** @type {(hook: Hook) => () => void} */
export const onSettled = (hook) => addHook('settled', hook);

/**
 * @param {Partial<Record<EventName, Hook>>} [callbacks]
 * @returns {() => void} What removes them all.
 */
export function createHook({ init, before, after, settled } = {}) {
  const given = Object.entries({ init, before, after, settled }).filter(([, hook]) => hook);
  const stops = given.map(([event, hook]) => addHook(event, hook));
  return () => {
    for (const stop of stops) stop();
  };
}

export const promiseHooks = { createHook, onInit, onBefore, onAfter, onSettled };
