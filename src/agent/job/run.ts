import * as fs from 'node:fs';
import { ClientProcess } from './client-process';
import { ContainerLogs } from './container-logs';
import { Follower } from './follower';
import { saveResult } from './result';
import { Submission, submissionOf } from './submission';
import { Transcript } from './transcript';
import { verdictOn } from './verdict';
import { WaitWatcher } from './wait-watcher';
import { Diagnosis } from '../../forecast/diagnosis/diagnosis';
import { ApplicationReport } from '../../forecast/diagnosis/evidence';
import { diagnoseJob } from '../../forecast/diagnosis/job';
import { ClusterInfo, DEFAULT_USER } from '../../protocol/cluster-info';
import { Paths } from '../../protocol/paths';
import { JobSpec } from '../../protocol/specs';
import { Duration } from '../../units';
import { latestNews } from '../daemon/application-news';
import { ownOutOfMemoryKills, statusOf } from '../daemon/status';
import { readClusterInfo } from '../files';
import { hasKerberos } from '../kerberos/login';
import { Failure, passOn, redact, say } from '../output';
import { forever, sleep, until } from '../waiting';
import { WebHdfs } from '../webhdfs';
import { UNFINISHED_STATES, YarnApi } from '../yarn-api';

/** Long enough for a restart of the ResourceManager, which applications outlive. */
const SILENT_RESOURCEMANAGER_MS = 90_000;
const LOOK_EVERY_MS = 100;
const FIRST_ASK_MS = 4000;
const ASK_EVERY_MS = 1000;

export async function runJob(spec: JobSpec): Promise<void> {
  const follower = spec.wait ? undefined : await Follower.accept();
  try {
    const cluster = readClusterInfo();
    await new JobRun(spec, cluster, await submissionOf(spec, cluster), follower).run();
    await follower?.release();
  } catch (error) {
    const failure = Failure.from(error as Error);
    await follower?.release(failure.diagnosis);
    throw failure;
  }
}

/** One run of a job. It owns the job's YARN applications: however it ends, none is left running. */
class JobRun {
  private readonly yarn: YarnApi;
  private readonly output = new Transcript(passOn);
  private readonly logFile: string;
  private readonly waiting: WaitWatcher;
  private client?: ClientProcess;
  private report?: ApplicationReport;
  private logs?: ContainerLogs;
  private isEnding = false;

  constructor(
    private readonly spec: JobSpec,
    private readonly cluster: ClusterInfo,
    private readonly submission: Submission,
    private readonly follower?: Follower,
  ) {
    this.yarn = new YarnApi(cluster.resourceManager);
    this.waiting = new WaitWatcher(this.yarn, cluster, submission);
    this.logFile = `${Paths.jobs}/${spec.key}.log`;
  }

  public async run(): Promise<void> {
    for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
      process.on(signal, () => void this.end('Its job was stopped.').finally(() => process.exit(status)));
    }
    const [earlier, killsBefore] = await Promise.all([
      this.clearEarlierRuns(),
      this.outOfMemoryKills(),
      this.makeHome(),
    ]);
    fs.mkdirSync(Paths.jobs, { recursive: true });
    this.client = new ClientProcess(this.submission, this.output, this.logFile, this.spec.input);

    const verdict = await this.follow(earlier).catch((error) => Failure.from(error).diagnosis);
    const status = this.client.status ?? 0;
    if (this.isEnding) return forever();
    this.logs?.poll();
    this.output.flush();
    const failed = status !== 0 || (!this.submission.isClientMode && this.report?.finalStatus !== 'SUCCEEDED');
    const diagnosis =
      verdict ?? (failed || this.report?.state === 'KILLED' ? await this.diagnose(killsBefore) : undefined);
    await this.end(verdict?.cause ?? 'Its driver has ended.').catch(() => {});

    const finalStatus = verdict || this.report?.state === 'KILLED' ? 'KILLED' : diagnosis ? 'FAILED' : 'SUCCEEDED';
    const explained = diagnosis && { ...diagnosis, logs: this.logsCommand() };
    this.save(finalStatus, explained);
    if (explained) throw new Failure(explained, status || 1);
    say(`${this.report?.id ?? 'The job'} succeeded.`);
  }

  /** Returns when the job has ended, or with the reason to end it. */
  private async follow(earlier: Set<string>): Promise<Diagnosis | undefined> {
    const started = performance.now();
    // The first question starts the REST API, which would hold the client up.
    let news = await this.awaitNews(latestNews(), FIRST_ASK_MS);
    for (let lastAnswer = started, isAnnounced = false; ; news = await this.awaitNews(news, ASK_EVERY_MS)) {
      const status = this.client!.status;
      try {
        const reports = await this.yarn.applications({ applicationTags: this.spec.key });
        this.track(reports.filter(({ id }) => !earlier.has(id)).pop());
        const hopeless = this.report && (await this.waiting.look(this.report));
        if (hopeless) return hopeless;
        lastAnswer = performance.now();
      } catch (error) {
        if (performance.now() - lastAnswer > SILENT_RESOURCEMANAGER_MS) throw error;
        continue;
      }
      const isOver = !this.report || !UNFINISHED_STATES.includes(this.report.state);
      if (status !== undefined && (isOver || status !== 0 || this.submission.isClientMode)) return undefined;
      // A client-mode driver only notices when it next needs an executor.
      if (this.report?.state === 'KILLED') return undefined;
      if (performance.now() - started > (this.spec.timeoutMs ?? Infinity)) return this.timedOut(this.spec.timeoutMs!);
      if (this.follower && !isAnnounced && this.report?.state === 'RUNNING') {
        isAnnounced = true;
        this.save('UNDEFINED');
        say(`${this.report.id} is running, and goes on after the apply.`);
        void this.follower.release();
      }
    }
  }

  /** Passes output on until the ResourceManager may have something new to say. */
  private async awaitNews(known: string, atLatestMs: number): Promise<string> {
    const hadEnded = this.client!.status !== undefined;
    const isThereNews = async () => {
      this.logs?.poll();
      return latestNews() !== known || (!hadEnded && this.client!.status !== undefined);
    };
    await sleep(LOOK_EVERY_MS);
    await until(isThereNews, atLatestMs - LOOK_EVERY_MS, LOOK_EVERY_MS);
    return latestNews();
  }

  private track(report?: ApplicationReport): void {
    if (!report) return;
    if (report.id !== this.report?.id) {
      say(`Submitted ${report.id} to the queue ${report.queue}.`);
      this.logs = new ContainerLogs(report.id, (text) => this.submission.isClientMode || this.output.write(text));
    }
    this.report = report;
    const master = /container_\w+/.exec(report.amContainerLogs ?? '')?.[0];
    if (master && this.logs!.followMaster(master)) {
      if (!this.submission.isClientMode) this.output.clear();
      say('The ApplicationMaster failed, and YARN makes another attempt.');
    }
  }

  /** Returns the applications that earlier runs left under this job's tag, none of which still runs. */
  private async clearEarlierRuns(): Promise<Set<string>> {
    // A run opens its log before it submits. Without one, the client can start while the REST API does.
    if (!fs.existsSync(this.logFile)) return new Set();
    const earlier = await this.yarn.applications({ applicationTags: this.spec.key });
    if (earlier.some(({ state }) => UNFINISHED_STATES.includes(state))) {
      const killed = await this.yarn.killTagged(this.spec.key, 'Its job runs again.');
      say(`Killed ${killed.join(', ')}, which an earlier run left.`);
    }
    return new Set(earlier.map(({ id }) => id));
  }

  private async makeHome(): Promise<void> {
    const { user } = this.submission;
    if (Object.hasOwn(this.cluster.users, user)) return;
    const home = { path: `/user/${user}`, owner: user, group: user, mode: '755' };
    await new WebHdfs(this.cluster.nameNode).ensureDirectory(home);
  }

  private async outOfMemoryKills(): Promise<Map<string, number>> {
    const counts = this.cluster.members.map(async ({ title, hostname }) => {
      return [title, (await statusOf(hostname))?.outOfMemoryKills ?? 0] as const;
    });
    return new Map([...(await Promise.all(counts)), ["the job's own container", ownOutOfMemoryKills()]]);
  }

  private async diagnose(killsBefore: Map<string, number>): Promise<Diagnosis> {
    const { spark, isClientMode, user } = this.submission;
    const kills = [...(await this.outOfMemoryKills())].filter(([title, count]) => count > killsBefore.get(title)!);
    const evidence = {
      user,
      isClientMode,
      requests: spark?.requests,
      driverHeapMb: spark?.driverHeapMb ?? 0,
      mainClass: spark?.application.code.mainClass ?? this.spec.mainClass,
      report: this.report,
      verdict: verdictOn(this.submission, this.cluster, await this.yarn.nodes()),
      clientLog: this.client!.log.text,
      driverOutput: this.output.text,
      masterLog: this.logs?.masterLog() ?? '',
      executorLogs: this.logs?.executorLogs() ?? '',
      hasMetastore: this.cluster.hiveMetastore !== undefined,
      outOfMemoryIn: kills.map(([title]) => title),
    };
    return diagnoseJob(evidence, this.client!.status ?? 0);
  }

  private timedOut(timeoutMs: number): Diagnosis {
    const { reason } = this.waiting;
    const state = reason
      ? `It was still waiting in ACCEPTED. ${reason}`
      : `It was ${this.report?.state ?? 'not yet submitted'}.`;
    return {
      cause: `The job did not end within its timeout of ${Duration.millis(timeoutMs)}, and was killed. ${state}`,
      fix: `Raise timeout, for example to Duration.seconds(${Math.ceil(timeoutMs / 500)}), or give the job more room.`,
    };
  }

  /** The client goes first, so that it cannot submit after the kill. */
  private async end(reason: string): Promise<void> {
    this.isEnding = true;
    this.client?.kill();
    // A client-mode application is about to end by itself, with the driver's own status.
    const unfinished = () => this.yarn.unfinished({ applicationTags: this.spec.key });
    if (this.client?.status !== undefined && this.submission.isClientMode) {
      await until(async () => (await unfinished()).length === 0, 5000);
    }
    await this.yarn.killTagged(this.spec.key, reason);
  }

  private save(finalStatus: string, diagnosis?: Diagnosis): void {
    const applicationId = this.report?.id ?? '';
    const { queue, startedTime } = this.report ?? {};
    const containers = [...(this.logs?.seen ?? [])].map(([id, node]) => ({ id, node }));
    const output = this.output.text;
    saveResult(this.spec.key, { applicationId, finalStatus, output, diagnosis, queue, startedTime, containers });
    if (!diagnosis || !this.logs) return;
    const tails = `${this.logs.masterLog()}\n${this.logs.executorLogs()}`;
    fs.writeFileSync(`${Paths.jobs}/${this.spec.key}.containers.log`, redact(tails));
  }

  private logsCommand(): string {
    const { isClientMode, user } = this.submission;
    const { gateway } = this.cluster;
    const named = user === DEFAULT_USER ? gateway : `--env HADOOP_USER_NAME=${user} ${gateway}`;
    const exec = `docker exec ${hasKerberos() ? `${gateway} as-user ${user}` : named}`;
    const own = isClientMode || !this.logs?.seen.size ? [`${exec} cat ${this.logFile}`] : [];
    const containers = this.logs?.seen.size ? [`${exec} yarn logs -applicationId ${this.report!.id}`] : [];
    return [...own, ...containers].join('; ');
  }
}
