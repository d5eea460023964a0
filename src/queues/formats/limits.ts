import { Position, UnreadableLayout } from '../layout';

export const MAX_FILE_BYTES = 20 * 1024 * 1024;
export const MAX_DEPTH = 100;

export function malformed(at: Position, message: string, fix: string): UnreadableLayout {
  return new UnreadableLayout({ id: 'malformed-file', file: at.file, line: at.line, message, fix });
}

export function tooDeep(at: Position): UnreadableLayout {
  const message = `The file is nested more than ${MAX_DEPTH} deep, which is the limit.`;
  return new UnreadableLayout({ id: 'too-deep', ...at, message, fix: 'Flatten it.' });
}

export function tooLarge(file: string | undefined): UnreadableLayout {
  const message = 'The file is larger than 20 MB, which is the limit.';
  return new UnreadableLayout({ id: 'too-large', file, message, fix: 'Check that this is the queue file.' });
}
