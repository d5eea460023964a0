import { Setting } from '../layout';
import { LayoutProblem } from '../problem';

/** Gathers the properties of one file, and resolves a repeated key as Hadoop does. */
export class SettingsCollector {
  readonly settings = new Map<string, Setting>();
  readonly warnings: LayoutProblem[] = [];

  add(key: string, setting: Setting): void {
    const earlier = this.settings.get(key);
    // Hadoop skips a property that has no value, so it overrides nothing.
    const winner = earlier && (earlier.final || setting.value === '') ? earlier : setting;
    this.settings.set(key, winner);
    if (!earlier) return;
    const [first, second] = [earlier, setting].map(({ value, line }) => `"${value}"${line ? ` on line ${line}` : ''}`);
    this.warnings.push({
      id: 'repeated-key',
      file: setting.file,
      line: setting.line,
      message: `${key} is set twice, to ${first} and to ${second}. YARN uses "${winner.value}".`,
      fix: 'Delete one of them.',
    });
  }
}

export function valuesOf(settings: ReadonlyMap<string, Setting>): Map<string, string> {
  return new Map([...settings].map(([key, { value }]) => [key, value]));
}
