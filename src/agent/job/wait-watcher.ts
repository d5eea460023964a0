import { Submission } from './submission';
import { verdictOn } from './verdict';
import { Diagnosis } from '../../forecast/diagnosis/diagnosis';
import { ApplicationReport, fromVerdict } from '../../forecast/diagnosis/evidence';
import { explainWait } from '../../forecast/diagnosis/scheduling';
import { ClusterInfo } from '../../protocol/cluster-info';
import { listOf } from '../../protocol/yarn-rest';
import { say } from '../output';
import { YarnApi } from '../yarn-api';

const LOOK_EVERY_MS = 1000;
/** A node that restarts, or an application that has just ended, can make a wait look hopeless for a moment. */
const HOPELESS_LOOKS = 4;

/** Says why an application is not being served, and tells when it never will be. */
export class WaitWatcher {
  public reason?: string;
  private lastLook = performance.now();
  private hopelessLooks = 0;
  private hadExecutors = false;

  constructor(
    private readonly yarn: YarnApi,
    private readonly cluster: ClusterInfo,
    private readonly submission: Submission,
  ) {}

  public async look(report: ApplicationReport): Promise<Diagnosis | undefined> {
    this.hadExecutors ||= report.runningContainers > 1;
    const lacksMaster = report.state === 'ACCEPTED' && report.runningContainers < 1;
    if (!lacksMaster && (report.state !== 'RUNNING' || this.hadExecutors)) {
      [this.lastLook, this.hopelessLooks, this.reason] = [performance.now(), 0, undefined];
    }
    if (performance.now() - this.lastLook < LOOK_EVERY_MS) return undefined;
    this.lastLook = performance.now();
    const hopeless = await (lacksMaster ? this.whyNoMaster(report) : this.whyNoExecutors(report));
    this.hopelessLooks = hopeless ? this.hopelessLooks + 1 : 0;
    return this.hopelessLooks >= HOPELESS_LOOKS ? hopeless : undefined;
  }

  private async whyNoMaster(report: ApplicationReport): Promise<Diagnosis | undefined> {
    const [nodes, unfinished] = await Promise.all([this.yarn.nodes(), this.yarn.unfinished()]);
    const others = unfinished.filter(({ id }) => id !== report.id);
    const verdict = verdictOn(this.submission, this.cluster, nodes);
    const { reason, hopeless } = explainWait({ report, others, nodes, verdict });
    if (reason !== this.reason && (!hopeless || this.hopelessLooks > 0)) say(`Waiting in ACCEPTED. ${reason}`);
    if (!hopeless || this.hopelessLooks > 0) this.reason = reason;
    return hopeless;
  }

  private async whyNoExecutors(report: ApplicationReport): Promise<Diagnosis | undefined> {
    // With dynamic allocation, a job may want none.
    if (listOf(report.resourceRequests).length === 0) return undefined;
    const verdict = verdictOn(this.submission, this.cluster, await this.yarn.nodes());
    const problem = verdict?.outcome === 'no-executors' ? fromVerdict(verdict) : undefined;
    return problem && { ...problem, cause: `The job runs, but would never get an executor. ${problem.cause}` };
  }
}
