import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.GroupMappingServiceProvider;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;

/**
 * Answers each line of JSON on standard input with one on standard output, from a new ResourceManager. oracle.ts has
 * the types of both. The one argument is an empty folder on the class path, which serves as HADOOP_CONF_DIR.
 */
public final class Oracle {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> groupsOfUser = new ArrayList<>();

  /** Stands in for the operating system's groups. */
  public static final class QuestionGroups implements GroupMappingServiceProvider {
    @Override
    public List<String> getGroups(String user) {
      return new ArrayList<>(groupsOfUser);
    }

    @Override
    public void cacheGroupsRefresh() {}

    @Override
    public void cacheGroupsAdd(List<String> groups) {}
  }

  private final Path confDir;
  private final JsonNode question;
  private final boolean fair;

  private Oracle(Path confDir, JsonNode question) {
    this.confDir = confDir;
    this.question = question;
    this.fair = question.get("scheduler").asText().equals("fair");
  }

  public static void main(String[] args) throws Exception {
    LogManager.getLoggerRepository().setThreshold(Level.OFF);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      ObjectNode answer = JSON.createObjectNode();
      try {
        new Oracle(Path.of(args[0]), JSON.readTree(line)).answer(answer);
      } catch (Exception e) {
        answer.put("crash", e + " at " + List.of(e.getStackTrace()));
      }
      System.out.println(JSON.writeValueAsString(answer));
    }
    System.exit(0);
  }

  static String rootCauseOf(Throwable error) {
    return error.getCause() == null ? error.toString() : rootCauseOf(error.getCause());
  }

  private void answer(ObjectNode answer) throws Exception {
    writeYarnSite();
    writeQueueFile(question.get("file").asText());
    YarnConfiguration conf = new YarnConfiguration();
    groupsOfUser.clear();
    question.path("job").path("groups").forEach(group -> groupsOfUser.add(group.asText()));
    Groups.getUserToGroupsMappingService(conf).refresh();

    try (SteppedResourceManager rm = new SteppedResourceManager()) {
      try {
        rm.open(conf);
      } catch (RuntimeException e) {
        answer.put("starts", false).put("error", rootCauseOf(e));
        return;
      }
      answer.put("starts", true);
      SimulatedNodes nodes = new SimulatedNodes(rm, question.get("nodes"));
      answer.put("admittedNodes", rm.getResourceScheduler().getNumClusterNodes());
      QueueFigures.describe(rm.getResourceScheduler(), answer.putObject("queues"));
      if (question.has("refresh")) {
        refresh(rm, answer.putObject("refresh"));
      } else if (question.has("job")) {
        new StandInApplication(rm, nodes, question.get("job")).run(0, answer.putArray("runs").addObject());
      }
    }
    if (answer.has("runs") && answer.get("runs").get(0).has("am")) {
      runAgain(answer);
    }
  }

  /** Each run gets a ResourceManager of its own, since a job leaves behind the queue that was created for it. */
  private void runAgain(ObjectNode answer) throws Exception {
    int groups = question.get("nodes").size();
    for (int group = 1; group <= groups; group++) {
      try (SteppedResourceManager rm = new SteppedResourceManager()) {
        rm.open(new YarnConfiguration());
        SimulatedNodes nodes = new SimulatedNodes(rm, question.get("nodes"));
        StandInApplication application = new StandInApplication(rm, nodes, question.get("job"));
        if (group < groups) {
          application.run(group, ((ArrayNode) answer.get("runs")).addObject());
        } else {
          answer.put("startedCopies", application.startedCopies());
        }
      }
    }
  }

  private void refresh(SteppedResourceManager rm, ObjectNode verdict) throws Exception {
    writeQueueFile(question.get("refresh").asText());
    Object before = allocationsOf(rm);
    try {
      rm.getRMContext().getRMAdminService().refreshQueues();
    } catch (Exception e) {
      verdict.put("accepted", false).put("error", rootCauseOf(e));
      return;
    }
    // The Fair Scheduler reports success for a bad file, and keeps the old one.
    verdict.put("accepted", !fair || allocationsOf(rm) != before);
  }

  private static Object allocationsOf(SteppedResourceManager rm) {
    return rm.getResourceScheduler() instanceof FairScheduler fair ? fair.getAllocationConfiguration() : null;
  }

  private void writeQueueFile(String text) throws Exception {
    Files.deleteIfExists(confDir.resolve(fair ? "capacity-scheduler.xml" : "fair-scheduler.xml"));
    Files.writeString(confDir.resolve(fair ? "fair-scheduler.xml" : "capacity-scheduler.xml"), text);
  }

  private void writeYarnSite() throws Exception {
    Configuration site = new Configuration(false);
    question.path("yarnSite").fields().forEachRemaining(entry -> site.set(entry.getKey(), entry.getValue().asText()));
    if (fair) {
      site.set(YarnConfiguration.RM_SCHEDULER, FairScheduler.class.getName());
    }
    site.set(YarnConfiguration.RM_HOSTNAME, "127.0.0.1");
    site.set("hadoop.security.group.mapping", QuestionGroups.class.getName());
    // A cluster that has been up for a while, and that schedules on heartbeats as no thread runs.
    site.set(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, "0");
    site.set("yarn.scheduler.capacity.schedule-asynchronously.enable", "false");
    try (Writer file = Files.newBufferedWriter(confDir.resolve("yarn-site.xml"))) {
      site.writeXml(file);
    }
  }
}
