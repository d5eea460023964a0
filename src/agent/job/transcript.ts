const KEPT_CHARACTERS = 1 << 20;

/** A stream of text, passed on by whole lines, of which the last megabyte is kept. */
export class Transcript {
  private kept = '';
  private partial = '';

  constructor(private readonly onLine: (line: string) => void) {}

  public get text(): string {
    return this.kept.slice(-KEPT_CHARACTERS);
  }

  public write(text: string): void {
    this.kept += text;
    if (this.kept.length > 2 * KEPT_CHARACTERS) this.kept = this.text;
    const lines = text.split('\n');
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop()!;
    lines.forEach((line) => this.onLine(line));
    if (this.partial.length > KEPT_CHARACTERS) this.flush();
  }

  public flush(): void {
    if (this.partial) this.onLine(this.partial);
    this.partial = '';
  }

  public clear(): void {
    this.flush();
    this.kept = '';
  }
}
