export * from './duration';
export * from './queue';
export * from './size';
