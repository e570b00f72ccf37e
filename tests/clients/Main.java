import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

public class Main {
    public static void main(String[] arguments) throws Exception {
        var service = new ApiClient();
        service.updateBaseUri(arguments[0]);
        var jobs = new JobsApi(service);
        var models = new ModelsApi(service);
        var table = new TableFields();
        arguments[1].lines().skip(1).forEach(
            line -> table.addDataItem(Arrays.stream(line.split(",")).map(Double::valueOf).toList()));
        var upload = DatasetsApi.APICreateDatasetRequest.newBuilder().tableFields(table);
        var dataset = new DatasetsApi(service).createDataset(upload.build());
        var tclust = new TclustJob().method(TclustJob.MethodEnum.TCLUST).datasetId(dataset.getId())
            .params(new TclustSettings().k(3)).grid(Map.of("alpha", List.of(0.04)));
        var fit = jobs.createJob(submission(new JobSubmission(tclust)));
        var version = new ModelRequest().name("java").jobId(fit.getId());
        var model = models.createModel(version, null);
        var row = new ScoreRequest().data(List.of(List.of(950, 2, 3.1, 11)));
        var scoring = ModelsApi.APIScoreRowsRequest.newBuilder().ref(model.getId()).scoreRequest(row);
        var flagged = models.scoreRows(scoring.build()).getItems().get(0).getFlagged();
        var stored = new ScoringJob().model(model.getId()).datasetId(dataset.getId());
        var bulk = jobs.createJob(submission(new JobSubmission(stored)));
        var listing = ResultsApi.APIListRowsRequest.newBuilder().jobId(bulk.getId());
        var rows = new ResultsApi(service).listRows(listing.build()).getItems().size();
        System.out.println(dataset.getRows() + " " + fit.getStatus() + " " + flagged + " " + rows);
    }

    static JobsApi.APICreateJobRequest submission(JobSubmission job) {
        return JobsApi.APICreateJobRequest.newBuilder().jobSubmission(job).prefer("wait=60").build();
    }
}
