export * from './application';
export * from './code';
export * from './defaults';
export { LocalProblem } from './local-problems';
export * from './options';
