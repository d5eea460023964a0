import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventDispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEventType;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.NullRMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Hadoop's ResourceManager with its event threads replaced by one queue that the caller drains. It is initialised but
 * never started, so it opens no port and nothing happens between two calls. No deciding code is replaced.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
final class SteppedResourceManager extends ResourceManager {
  private final Queue<Runnable> pending = new ArrayDeque<>();

  /** Throws what a real start would throw. */
  void open(Configuration conf) {
    // Hadoop keeps these for the life of the JVM.
    QueueMetrics.clearQueueMetrics();
    DefaultMetricsSystem.setMiniClusterMode(true);
    YarnAuthorizationProvider.destroy();
    ResourceUtils.resetResourceTypes(conf);

    init(conf);
    setRMStateStore(new NullRMStateStore() {
      @Override
      protected EventHandler getRMStateStoreEventHandler() {
        return event -> pending.add(() -> handleStoreEvent((RMStateStoreEvent) event));
      }
    });
    rmContext.getContainerTokenSecretManager().rollMasterKey();
    rmContext.getNMTokenSecretManager().rollMasterKey();
    rmContext.getAMRMTokenSecretManager().start();
  }

  /** Handles events until there are none. */
  void drain() {
    while (!pending.isEmpty()) {
      pending.remove().run();
    }
  }

  @Override
  protected void serviceStop() throws Exception {
    // Active services are stopped only by a ResourceManager that has been started.
    if (activeServices != null) {
      activeServices.stop();
    }
    super.serviceStop();
  }

  @Override
  protected Dispatcher createDispatcher() {
    Map<Class, EventHandler> handlers = new HashMap<>();
    return new AsyncDispatcher() {
      @Override
      public void register(Class<? extends Enum> type, EventHandler handler) {
        handlers.put(type, handler);
      }

      @Override
      public EventHandler<Event> getEventHandler() {
        return event -> pending.add(() -> handlers.get(event.getType().getDeclaringClass()).handle(event));
      }
    };
  }

  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    return new EventDispatcher<SchedulerEvent>(scheduler, "scheduler") {
      @Override
      public void handle(SchedulerEvent event) {
        scheduler.handle(event);
      }

      @Override
      protected void serviceStop() {}
    };
  }

  /** There is no NodeManager to call, so every launch succeeds at once. */
  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    return new ApplicationMasterLauncher(rmContext) {
      @Override
      public void handle(AMLauncherEvent event) {
        if (event.getType() == AMLauncherEventType.LAUNCH) {
          rmContext.getDispatcher().getEventHandler().handle(
              new RMAppAttemptEvent(event.getAppAttempt().getAppAttemptId(), RMAppAttemptEventType.LAUNCHED));
        }
      }
    };
  }
}
