openapi: 3.1.0
info:
  title: Trimwatch
  summary: Robust clustering and outlier screening.
  version: 0.1.0
paths:
  /healthz:
    get:
      tags:
      - health
      summary: Check Health
      description: The process is up.
      operationId: check_health
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /readyz:
    get:
      tags:
      - health
      summary: Check Readiness
      description: Jobs can be accepted.
      operationId: check_readiness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/methods:
    get:
      tags:
      - methods
      summary: List Methods
      description: Every method, with its parameters and a request that works.
      operationId: list_methods
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_MethodInfo_'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/datasets:
    post:
      tags:
      - datasets
      summary: Create Dataset
      description: Store a table, for any number of jobs to use.
      operationId: create_dataset
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '400':
          description: '`urn:trimwatch:malformed-body`: The body cannot be read.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: '`urn:trimwatch:too-large`: The request is over a size limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TableFields'
    get:
      tags:
      - datasets
      summary: List Datasets
      description: Newest first. Tables that came inside a job are not listed.
      operationId: list_datasets
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100000
          minimum: 1
          description: The most items in a page.
          default: 100
          title: Limit
        description: The most items in a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9a-f]{32}$
          - type: 'null'
          description: '`next_cursor` of the page before.'
          title: Cursor
        description: '`next_cursor` of the page before.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Dataset_'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/datasets/{dataset_id}:
    get:
      tags:
      - datasets
      summary: Get Dataset
      operationId: get_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Dataset Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - datasets
      summary: Delete Dataset
      operationId: delete_dataset
      parameters:
      - name: dataset_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Dataset Id
      responses:
        '204':
          description: Successful Response
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:dataset-in-use`: A job refers to the data set.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs:
    post:
      tags:
      - jobs
      summary: Create Job
      description: Queue a fit, or a grid of fits.
      operationId: create_job
      parameters:
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: Makes a retry return the first job.
          title: Idempotency-Key
        description: Makes a retry return the first job.
      - name: prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=SECONDS` holds the reply until the job ends, for at most 60 s.'
          title: Prefer
        description: '`wait=SECONDS` holds the reply until the job ends, for at most 60 s.'
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '400':
          description: '`urn:trimwatch:malformed-body`: The body cannot be read.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:key-reused`: The idempotency key belongs to another request.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: '`urn:trimwatch:too-large`: The request is over a size limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/JobSubmission'
    get:
      tags:
      - jobs
      summary: List Jobs
      description: Newest first.
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
            type: string
          - type: 'null'
          title: Status
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100000
          minimum: 1
          description: The most items in a page.
          default: 100
          title: Limit
        description: The most items in a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9a-f]{32}$
          - type: 'null'
          description: '`next_cursor` of the page before.'
          title: Cursor
        description: '`next_cursor` of the page before.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Job_'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}:
    get:
      tags:
      - jobs
      summary: Get Job
      operationId: get_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      - name: prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=SECONDS` holds the reply until the job ends, for at most 60 s.'
          title: Prefer
        description: '`wait=SECONDS` holds the reply until the job ends, for at most 60 s.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - jobs
      summary: Delete Job
      description: Remove a job, its results and any table that came inside it. A running job is stopped.
      operationId: delete_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      responses:
        '204':
          description: Successful Response
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/cancel:
    post:
      tags:
      - jobs
      summary: Cancel Job
      description: Stop a job. Its fits are killed within a second.
      operationId: cancel_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:job-ended`: The job has already ended.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/result:
    get:
      tags:
      - results
      summary: Get Result
      description: One fit.
      operationId: get_result
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      - name: fit
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: A grid point's index. By default the only or the recommended one.
          title: Fit
        description: A grid point's index. By default the only or the recommended one.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Fit'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:job-not-succeeded`: The job has no results.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/monitoring:
    get:
      tags:
      - results
      summary: Get Monitoring
      description: The statistics of every grid point.
      operationId: get_monitoring
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Monitoring'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:job-not-succeeded`: The job has no results.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/rows:
    get:
      tags:
      - results
      summary: List Rows
      description: What one fit says of each row.
      operationId: list_rows
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      - name: fit
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: A grid point's index. By default the only or the recommended one.
          title: Fit
        description: A grid point's index. By default the only or the recommended one.
      - name: flagged
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Flagged
      - name: trimmed
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Trimmed
      - name: order
        in: query
        required: false
        schema:
          enum:
          - row
          - score
          type: string
          description: '`score`: highest first.'
          default: row
          title: Order
        description: '`score`: highest first.'
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100000
          minimum: 1
          description: The most items in a page.
          default: 1000
          title: Limit
        description: The most items in a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}$
          - type: 'null'
          description: '`next_cursor` of the page before.'
          title: Cursor
        description: '`next_cursor` of the page before.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Row_'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:job-not-succeeded`: The job has no results.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/cells:
    get:
      tags:
      - results
      summary: List Cells
      description: The cells that one fit snipped or flagged.
      operationId: list_cells
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      - name: fit
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            minimum: 0
          - type: 'null'
          description: A grid point's index. By default the only or the recommended one.
          title: Fit
        description: A grid point's index. By default the only or the recommended one.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100000
          minimum: 1
          description: The most items in a page.
          default: 1000
          title: Limit
        description: The most items in a page.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[0-9]{1,12}$
          - type: 'null'
          description: '`next_cursor` of the page before.'
          title: Cursor
        description: '`next_cursor` of the page before.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Cell_'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: '`urn:trimwatch:job-not-succeeded`: The job has no results.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Cell:
      properties:
        row:
          type: integer
          title: Row
        id:
          anyOf:
          - type: string
          - type: integer
          - type: number
          - type: 'null'
          title: Id
        column:
          type: string
          title: Column
        observed:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed
        expected:
          anyOf:
          - type: number
          - type: 'null'
          title: Expected
        z:
          anyOf:
          - type: number
          - type: 'null'
          title: Z
      type: object
      required:
      - row
      - id
      - column
      - observed
      - expected
      - z
      title: Cell
      description: A cell that a fit snipped or flagged.
    Dataset:
      properties:
        id:
          type: string
          title: Id
        rows:
          type: integer
          title: Rows
        columns:
          items:
            type: string
          type: array
          title: Columns
        types:
          additionalProperties:
            type: string
            enum:
            - integer
            - float
            - text
          type: object
          title: Types
          description: The type of each column.
        has_row_ids:
          type: boolean
          title: Has Row Ids
        created_at:
          type: string
          format: date-time
          title: Created At
      type: object
      required:
      - id
      - rows
      - columns
      - types
      - has_row_ids
      - created_at
      title: Dataset
    Fit:
      properties:
        index:
          type: integer
          title: Index
        method:
          type: string
          title: Method
        params:
          additionalProperties: true
          type: object
          title: Params
        features:
          items:
            type: string
          type: array
          title: Features
        objective:
          anyOf:
          - type: number
          - type: 'null'
          title: Objective
        converged:
          type: boolean
          title: Converged
        iterations:
          type: integer
          title: Iterations
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        statistics:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Statistics
        labels:
          items:
            anyOf:
            - type: integer
            - type: 'null'
          type: array
          title: Labels
          description: Each row's cluster, numbered by falling size; -1 if trimmed; null if it could not
            be used.
        sizes:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Sizes
        centers:
          anyOf:
          - items:
              items:
                anyOf:
                - type: number
                - type: 'null'
              type: array
            type: array
          - type: 'null'
          title: Centers
        covariances:
          anyOf:
          - items:
              items:
                items:
                  anyOf:
                  - type: number
                  - type: 'null'
                type: array
              type: array
            type: array
          - type: 'null'
          title: Covariances
        weights:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Weights
        scales:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Scales
          description: What each feature was divided by.
        coefficients:
          anyOf:
          - items:
              items:
                anyOf:
                - type: number
                - type: 'null'
              type: array
            type: array
          - type: 'null'
          title: Coefficients
          description: Each cluster's regression line, intercept first.
        column_labels:
          anyOf:
          - items:
              anyOf:
              - type: integer
              - type: 'null'
            type: array
          - type: 'null'
          title: Column Labels
        snipped_cells:
          anyOf:
          - items:
              items:
                type: integer
              type: array
            type: array
          - type: 'null'
          title: Snipped Cells
          description: Pairs of a row and a position in `features`.
        trajectories:
          anyOf:
          - $ref: '#/components/schemas/Trajectories'
          - type: 'null'
        tentative_clusters:
          anyOf:
          - items:
              items:
                type: integer
              type: array
            type: array
          - type: 'null'
          title: Tentative Clusters
          description: The rows of each peak of a forward search. They may overlap; `labels` is the partition.
      additionalProperties: true
      type: object
      required:
      - index
      - method
      - params
      - features
      - objective
      - converged
      - iterations
      - warnings
      - statistics
      - labels
      title: Fit
      description: One grid point's fit, in the caller's units. Parts that a method lacks are absent.
    Health:
      properties:
        status:
          type: string
          title: Status
      type: object
      required:
      - status
      title: Health
    Job:
      properties:
        id:
          type: string
          title: Id
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
        progress:
          $ref: '#/components/schemas/Progress'
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why the job failed.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        request:
          $ref: '#/components/schemas/JobRequest'
          description: The request with its defaults filled in, and without the data.
        created_at:
          type: string
          format: date-time
          title: Created At
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        finished_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Finished At
        links:
          additionalProperties:
            type: string
          type: object
          title: Links
      type: object
      required:
      - id
      - status
      - progress
      - error
      - warnings
      - request
      - created_at
      - started_at
      - finished_at
      - links
      title: Job
    JobRequest:
      additionalProperties: false
      properties:
        method:
          title: Method
          type: string
        dataset_id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A stored data set. Without it, the request holds the table itself.
          title: Dataset Id
        features:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: The columns to fit; by default the numeric ones, other than the id, response and
            segment.
          title: Features
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose values are returned as the rows' ids.
          title: Id Column
        params:
          additionalProperties: true
          title: Params
          type: object
        grid:
          additionalProperties:
            anyOf:
            - items:
                anyOf:
                - type: boolean
                - type: integer
                - type: number
                - type: string
              type: array
            - $ref: '#/components/schemas/Range'
          description: Parameters to monitor. Every combination is fitted, with the last axis moving fastest.
          title: Grid
          type: object
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
      required:
      - method
      title: JobRequest
      type: object
    JobSubmission:
      oneOf:
      - $ref: '#/components/schemas/TkmeansJob'
      - $ref: '#/components/schemas/TclustJob'
      - $ref: '#/components/schemas/McdJob'
      discriminator:
        propertyName: method
        mapping:
          tkmeans: '#/components/schemas/TkmeansJob'
          tclust: '#/components/schemas/TclustJob'
          mcd: '#/components/schemas/McdJob'
    McdJob:
      additionalProperties: false
      properties:
        method:
          type: string
          const: mcd
        dataset_id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A stored data set. Without it, the request holds the table itself.
          title: Dataset Id
        features:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: The columns to fit; by default the numeric ones, other than the id, response and
            segment.
          title: Features
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose values are returned as the rows' ids.
          title: Id Column
        params:
          $ref: '#/components/schemas/McdSettings'
        grid:
          additionalProperties:
            anyOf:
            - items:
                anyOf:
                - type: boolean
                - type: integer
                - type: number
                - type: string
              type: array
            - $ref: '#/components/schemas/Range'
          description: Parameters to monitor. Every combination is fitted, with the last axis moving fastest.
          title: Grid
          type: object
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        data:
          anyOf:
          - items:
              items:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: array
          - items:
              additionalProperties:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: object
            type: array
          - type: 'null'
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
        columns:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: Names for the columns of array rows; by default x0, x1 and so on.
          title: Columns
        row_ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: McdJob
      type: object
    McdSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          default: 200
          description: The most steps that a start takes on the whole table.
          maximum: 100000
          minimum: 1
          title: Max Iterations
          type: integer
        tolerance:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        alpha:
          default: 0.25
          description: The share of rows left out of the fit.
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        reweight:
          default: true
          description: Refit to all rows within the 97.5% ellipsoid of the first fit, and trim only the
            others.
          title: Reweight
          type: boolean
      title: McdSettings
      type: object
    MethodInfo:
      properties:
        name:
          type: string
          title: Name
        description:
          type: string
          title: Description
        params_schema:
          additionalProperties: true
          type: object
          title: Params Schema
          description: JSON Schema.
        defaults:
          additionalProperties: true
          type: object
          title: Defaults
        example:
          additionalProperties: true
          type: object
          title: Example
          description: A request that works as it is at POST /v1/jobs.
      type: object
      required:
      - name
      - description
      - params_schema
      - defaults
      - example
      title: MethodInfo
    Monitoring:
      properties:
        axes:
          additionalProperties:
            items: {}
            type: array
          type: object
          title: Axes
        points:
          items:
            $ref: '#/components/schemas/Point'
          type: array
          title: Points
        recommended:
          anyOf:
          - $ref: '#/components/schemas/Recommendation'
          - type: 'null'
      type: object
      required:
      - axes
      - points
      - recommended
      title: Monitoring
    Notice:
      properties:
        code:
          type: string
          title: Code
          description: 'Stable: branch on this.'
        message:
          type: string
          title: Message
      type: object
      required:
      - code
      - message
      title: Notice
    Page_Cell_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Cell'
          type: array
          title: Items
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: Pass it as `cursor` to get the next page; null on the last one.
      type: object
      required:
      - items
      - next_cursor
      title: Page[Cell]
    Page_Dataset_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Dataset'
          type: array
          title: Items
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: Pass it as `cursor` to get the next page; null on the last one.
      type: object
      required:
      - items
      - next_cursor
      title: Page[Dataset]
    Page_Job_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Job'
          type: array
          title: Items
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: Pass it as `cursor` to get the next page; null on the last one.
      type: object
      required:
      - items
      - next_cursor
      title: Page[Job]
    Page_MethodInfo_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/MethodInfo'
          type: array
          title: Items
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: Pass it as `cursor` to get the next page; null on the last one.
      type: object
      required:
      - items
      - next_cursor
      title: Page[MethodInfo]
    Page_Row_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Row'
          type: array
          title: Items
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: Pass it as `cursor` to get the next page; null on the last one.
      type: object
      required:
      - items
      - next_cursor
      title: Page[Row]
    Point:
      properties:
        index:
          type: integer
          title: Index
        params:
          additionalProperties: true
          type: object
          title: Params
        objective:
          anyOf:
          - type: number
          - type: 'null'
          title: Objective
        statistics:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Statistics
        cluster_map:
          items:
            type: integer
          type: array
          title: Cluster Map
          description: For each cluster, a number that follows it along the grid.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
          description: Why this point could not be fitted.
      type: object
      required:
      - index
      - params
      - objective
      - statistics
      - cluster_map
      - warnings
      - error
      title: Point
    Problem:
      description: An error, as in RFC 9457.
      properties:
        type:
          description: 'Stable: branch on this.'
          title: Type
          type: string
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        detail:
          description: The field, row or column at fault, and the remedy.
          title: Detail
          type: string
      required:
      - type
      - title
      - status
      - detail
      title: Problem
      type: object
    Progress:
      properties:
        done:
          type: integer
          title: Done
        total:
          type: integer
          title: Total
      type: object
      required:
      - done
      - total
      title: Progress
      description: Grid points.
    Range:
      additionalProperties: false
      description: Evenly spaced values. `stop` is included.
      properties:
        start:
          title: Start
          type: number
        stop:
          title: Stop
          type: number
        step:
          title: Step
          type: number
      required:
      - start
      - stop
      - step
      title: Range
      type: object
    Reason:
      properties:
        column:
          type: string
          title: Column
        observed:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed
        expected:
          anyOf:
          - type: number
          - type: 'null'
          title: Expected
          description: The value that the row's other cells would lead one to expect.
        share:
          anyOf:
          - type: number
          - type: 'null'
          title: Share
          description: This column's part of what makes the row outlying.
      type: object
      required:
      - column
      - observed
      - expected
      - share
      title: Reason
    Recommendation:
      properties:
        index:
          type: integer
          title: Index
        reason:
          type: string
          title: Reason
        is_decisive:
          type: boolean
          title: Is Decisive
          description: False where the evidence does not decide, and this point is only a sensible default.
        runners_up:
          items:
            $ref: '#/components/schemas/RunnerUp'
          type: array
          title: Runners Up
      type: object
      required:
      - index
      - reason
      - is_decisive
      - runners_up
      title: Recommendation
    Row:
      properties:
        row:
          type: integer
          title: Row
        id:
          anyOf:
          - type: string
          - type: integer
          - type: number
          - type: 'null'
          title: Id
        status:
          type: string
          title: Status
          description: '`ok`, or why the row was not used.'
        label:
          anyOf:
          - type: integer
          - type: 'null'
          title: Label
        score:
          anyOf:
          - type: number
          - type: 'null'
          title: Score
          description: Higher is more outlying.
        trimmed:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Trimmed
          description: Left out of the fit. This follows from alpha, and is no finding.
        flagged:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Flagged
          description: Reported as an outlier.
        nearest_cluster:
          anyOf:
          - type: integer
          - type: 'null'
          title: Nearest Cluster
          description: The row's best cluster, even if it is trimmed.
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          title: P Value
        distance:
          anyOf:
          - type: number
          - type: 'null'
          title: Distance
        log_density:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Density
        memberships:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Memberships
        reasons:
          anyOf:
          - items:
              $ref: '#/components/schemas/Reason'
            type: array
          - type: 'null'
          title: Reasons
          description: Of a flagged row, the weightiest first.
      additionalProperties: true
      type: object
      required:
      - row
      - id
      - status
      - label
      - score
      title: Row
      description: What a fit says of one row. Fields that a method lacks are absent.
    RunnerUp:
      properties:
        index:
          type: integer
          title: Index
        reason:
          type: string
          title: Reason
      type: object
      required:
      - index
      - reason
      title: RunnerUp
    TableFields:
      additionalProperties: false
      properties:
        data:
          anyOf:
          - items:
              items:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: array
          - items:
              additionalProperties:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: object
            type: array
          - type: 'null'
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
        columns:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: Names for the columns of array rows; by default x0, x1 and so on.
          title: Columns
        row_ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      title: TableFields
      type: object
    TclustJob:
      additionalProperties: false
      properties:
        method:
          type: string
          const: tclust
        dataset_id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A stored data set. Without it, the request holds the table itself.
          title: Dataset Id
        features:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: The columns to fit; by default the numeric ones, other than the id, response and
            segment.
          title: Features
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose values are returned as the rows' ids.
          title: Id Column
        params:
          $ref: '#/components/schemas/TclustSettings'
        grid:
          additionalProperties:
            anyOf:
            - items:
                anyOf:
                - type: boolean
                - type: integer
                - type: number
                - type: string
              type: array
            - $ref: '#/components/schemas/Range'
          description: Parameters to monitor. Every combination is fitted, with the last axis moving fastest.
          title: Grid
          type: object
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        data:
          anyOf:
          - items:
              items:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: array
          - items:
              additionalProperties:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: object
            type: array
          - type: 'null'
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
        columns:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: Names for the columns of array rows; by default x0, x1 and so on.
          title: Columns
        row_ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: TclustJob
      type: object
    TclustSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          default: 200
          description: The most steps that a start takes on the whole table.
          maximum: 100000
          minimum: 1
          title: Max Iterations
          type: integer
        tolerance:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
        alpha:
          default: 0.05
          description: The share of rows left out of the fit.
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        restr_factor:
          default: 12.0
          description: The most that the clusters' eigenvalues, or determinants, may differ by, as a factor.
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        restriction:
          default: eigenvalue
          description: What `restr_factor` bounds.
          enum:
          - eigenvalue
          - determinant
          title: Restriction
          type: string
        shape_factor:
          default: 10000000000.0
          description: With the determinant restriction, the bound on the eigenvalues within each cluster.
          maximum: 1000000000000.0
          minimum: 1
          title: Shape Factor
          type: number
        likelihood:
          default: classification
          description: Whether a row counts in its best cluster alone, or in each by its membership.
          enum:
          - classification
          - mixture
          title: Likelihood
          type: string
        equal_weights:
          default: false
          description: Give every cluster the weight 1 / k, instead of estimating the weights.
          title: Equal Weights
          type: boolean
        scale:
          default: auto
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is.'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: TclustSettings
      type: object
    TkmeansJob:
      additionalProperties: false
      properties:
        method:
          type: string
          const: tkmeans
        dataset_id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A stored data set. Without it, the request holds the table itself.
          title: Dataset Id
        features:
          anyOf:
          - items:
              type: string
            minItems: 1
            type: array
          - type: 'null'
          default: null
          description: The columns to fit; by default the numeric ones, other than the id, response and
            segment.
          title: Features
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A column whose values are returned as the rows' ids.
          title: Id Column
        params:
          $ref: '#/components/schemas/TrimmedKMeansSettings'
        grid:
          additionalProperties:
            anyOf:
            - items:
                anyOf:
                - type: boolean
                - type: integer
                - type: number
                - type: string
              type: array
            - $ref: '#/components/schemas/Range'
          description: Parameters to monitor. Every combination is fitted, with the last axis moving fastest.
          title: Grid
          type: object
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        data:
          anyOf:
          - items:
              items:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: array
          - items:
              additionalProperties:
                anyOf:
                - type: number
                - type: integer
                - type: string
                - type: boolean
                - type: 'null'
              type: object
            type: array
          - type: 'null'
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
        columns:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: Names for the columns of array rows; by default x0, x1 and so on.
          title: Columns
        row_ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: TkmeansJob
      type: object
    Trajectories:
      properties:
        steps:
          items:
            type: integer
          type: array
          title: Steps
      type: object
      required:
      - steps
      title: Trajectories
    TrimmedKMeansSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          default: null
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          default: 200
          description: The most steps that a start takes on the whole table.
          maximum: 100000
          minimum: 1
          title: Max Iterations
          type: integer
        tolerance:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - type: 'null'
          default: null
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
        alpha:
          default: 0.05
          description: The share of rows left out of the fit.
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        scale:
          default: auto
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is.'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: TrimmedKMeansSettings
      type: object
