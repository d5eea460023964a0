import { stripVTControlCharacters } from 'node:util';
import type { PlannedChange } from './consent';
import { Display, PartProgress } from './display';
import { IMAGE_BUILD } from '../../client/state';

/** A line of Terraform's `-json` output. */
interface TerraformEvent {
  readonly type?: string;
  readonly '@message': string;
  readonly change?: PlannedChange;
  readonly hook?: { readonly resource: { readonly addr: string }; readonly output?: string };
  readonly diagnostic?: { severity: string; summary: string; detail?: string; address?: string };
}

const NOISE = /^(local-exec: )?Executing: |^Hadoop [\d.]+, Spark [\d.]+, Java|^Error: No such image|^Using \S+:\w+$/;
const BUILD_STEP = /^(Step \d+\/\d+ :|#\d+ \[)/;
const IMAGE = /Image(_Build)?_[\dA-F]{8}$/;
const STEPS_BY_ACTION = new Map(Object.entries({ create: 1, update: 1, delete: 1, replace: 2 }));
/** `down` names its targets on purpose. */
const TARGETING = ['Resource targeting is in effect', 'Applied changes may be incomplete'];
const LOCKED = 'Another "spark-yarn up", or a Terraform of your own, is running on this state. Wait for it to end.';
const KEPT_LINES = 40;

/** Turns Terraform's events into progress by part, and its errors into a few lines. */
export class Progress {
  /** What to end with if Terraform fails. */
  public readonly errors: string[] = [];
  private readonly parts = new Map<string, PartProgress & { stepsLeft: number }>();
  /** Images stay in the engine when they leave the state, so they are not shown as removed. */
  private readonly keptImages = new Set<string>();
  private readonly lastLines = new Map<string, string[]>();
  /** The apply of a saved plan repeats its changes and its warnings. */
  private readonly heard = new Set<string>();

  constructor(
    private readonly partOf: (address: string) => string,
    private readonly display: Display,
    private readonly isVerbose = false,
  ) {}

  public get hasChanges(): boolean {
    return this.parts.size > 0;
  }

  public read(line: string): void {
    if (!line.startsWith('{')) return void (line.trim() && this.errors.push(stripVTControlCharacters(line)));
    const { type, change, hook, diagnostic, '@message': message }: TerraformEvent = JSON.parse(line);
    if (diagnostic) return this.diagnose(diagnostic);
    if (this.isVerbose && type !== 'provision_progress') this.display.print(message);
    if (type === 'planned_change') this.plan(change!.resource.addr, change!.action);
    const part = hook && this.parts.get(this.partOf(hook.resource.addr));
    if (!part || this.keptImages.has(hook.resource.addr)) return;
    if (type === 'provision_progress') this.hear(part, hook.resource.addr, hook.output ?? '');
    if (type === 'apply_start' && part.state === 'waiting') {
      [part.state, part.startedAt] = ['working', performance.now()];
    }
    if (type === 'apply_errored') [part.state, part.endedAt] = ['failed', performance.now()];
    if (type === 'apply_complete' && --part.stepsLeft === 0) [part.state, part.endedAt] = ['done', performance.now()];
    this.display.update(part);
  }

  private plan(address: string, action: string): void {
    const steps = STEPS_BY_ACTION.get(action);
    if (!steps || !this.isNews(`${action} ${address}`)) return;
    if (action === 'delete' && IMAGE.test(address)) return void this.keptImages.add(address);
    const name = this.partOf(address);
    const part = this.parts.get(name) ?? { name, state: 'waiting', stepsLeft: 0, isRemoved: true };
    part.stepsLeft += steps;
    part.isRemoved &&= action === 'delete';
    this.parts.set(name, part);
    this.display.update(part);
  }

  private isNews(text: string): boolean {
    return !this.heard.has(text) && !!this.heard.add(text);
  }

  private hear(part: PartProgress, address: string, line: string): void {
    if (NOISE.test(line)) return;
    const lines = this.lastLines.get(address) ?? [];
    this.lastLines.set(address, [...lines.slice(1 - KEPT_LINES), line]);
    if (IMAGE_BUILD.test(address) && !this.isVerbose) {
      if (BUILD_STEP.test(line)) part.detail = line.slice(0, 100);
    } else if (part.name.endsWith('Readiness') && / is (up|ready)\.$/.test(line)) {
      part.detail = line;
    } else {
      this.display.print(`${part.name} | ${line}`);
    }
  }

  private diagnose({ severity, summary, detail, address = '' }: NonNullable<TerraformEvent['diagnostic']>): void {
    const text = [summary, detail].filter(Boolean).join('\n');
    if (severity !== 'error') {
      return void (!TARGETING.includes(summary) && this.isNews(text) && this.display.print(`Warning: ${text}`));
    }
    if (summary === 'Error acquiring the state lock') this.errors.push(LOCKED);
    const lines = summary.includes('local-exec') ? (this.lastLines.get(address) ?? []) : [];
    const cause = lines.map((line) => line.startsWith('Cause: ')).lastIndexOf(true);
    const ownWords = lines.slice(Math.max(0, cause)).join('\n');
    this.errors.push(address ? `${this.partOf(address)} failed.\n${ownWords || text}` : `Error: ${text}`);
  }
}
