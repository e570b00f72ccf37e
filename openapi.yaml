openapi: 3.1.0
info:
  title: Trimwatch
  summary: Robust clustering and outlier screening.
  description: 'Send a table; learn which rows and cells are suspect, why, and which groups the rest fall
    into.

    To try it without code, use [the page](/).


    1. **Upload a file** at `/v1/datasets/file`, or put a small table inside the job.

    2. **Submit a job.** Its examples, one for each method, run as they are.

    3. **Read the results** with the `id` of that job. Begin with its summary.

    4. **Freeze a fit as a model**, and score new rows against it.


    If the service has keys, give yours under **Authorize**.

    '
  version: 0.1.0
paths:
  /v1/datasets/file:
    post:
      tags:
      - datasets
      summary: Upload Dataset
      description: Store a file. `POST /v1/datasets` takes one too, but a generated client knows only
        one type of body for a route.
      operationId: upload_dataset
      parameters:
      - name: delimiter
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - ','
            - ;
            - '|'
            - tab
            - space
            - none
            type: string
          - type: 'null'
          description: '`space` is any run of blanks; `none` is a file of one column.'
          title: Delimiter
        description: '`space` is any run of blanks; `none` is a file of one column.'
      - name: decimal
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - .
            - ','
            type: string
          - type: 'null'
          title: Decimal
      - name: dates
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - dmy
            - mdy
            type: string
          - type: 'null'
          description: Whether the day or the month comes first in 01/02/2026.
          title: Dates
        description: Whether the day or the month comes first in 01/02/2026.
      - name: header
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Header
      - name: skip_rows
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 1000
            minimum: 0
          - type: 'null'
          description: Lines above the table, not counting blank ones.
          title: Skip Rows
        description: Lines above the table, not counting blank ones.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - utf-8
            - utf-16
            - cp1250
            - cp1251
            - cp1252
            - shift_jis
            - gbk
            type: string
          - type: 'null'
          title: Encoding
      - name: missing
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          maxItems: 100
          description: Further words or numbers that mean a missing cell.
          title: Missing
        description: Further words or numbers that mean a missing cell.
      - name: text
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Columns to keep as text, whatever they hold.
          title: Text
        description: Columns to keep as text, whatever they hold.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A retry returns what the first made.
          title: Idempotency-Key
        description: A retry returns what the first made.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          headers:
            Location:
              description: The path of what was made.
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '400':
          description: '`urn:trimwatch:malformed-body`: The body cannot be read.'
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
        '415':
          description: '`urn:trimwatch:unsupported-media-type`: The body is in a format that this route
            does not read.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
  /v1/datasets:
    post:
      tags:
      - datasets
      summary: Create Dataset
      description: 'Store a table, for any number of jobs to use: JSON, or a file as the raw body.'
      operationId: create_dataset
      parameters:
      - name: delimiter
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - ','
            - ;
            - '|'
            - tab
            - space
            - none
            type: string
          - type: 'null'
          description: '`space` is any run of blanks; `none` is a file of one column.'
          title: Delimiter
        description: '`space` is any run of blanks; `none` is a file of one column.'
      - name: decimal
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - .
            - ','
            type: string
          - type: 'null'
          title: Decimal
      - name: dates
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - dmy
            - mdy
            type: string
          - type: 'null'
          description: Whether the day or the month comes first in 01/02/2026.
          title: Dates
        description: Whether the day or the month comes first in 01/02/2026.
      - name: header
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Header
      - name: skip_rows
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 1000
            minimum: 0
          - type: 'null'
          description: Lines above the table, not counting blank ones.
          title: Skip Rows
        description: Lines above the table, not counting blank ones.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - utf-8
            - utf-16
            - cp1250
            - cp1251
            - cp1252
            - shift_jis
            - gbk
            type: string
          - type: 'null'
          title: Encoding
      - name: missing
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          maxItems: 100
          description: Further words or numbers that mean a missing cell.
          title: Missing
        description: Further words or numbers that mean a missing cell.
      - name: text
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Columns to keep as text, whatever they hold.
          title: Text
        description: Columns to keep as text, whatever they hold.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A retry returns what the first made.
          title: Idempotency-Key
        description: A retry returns what the first made.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
          headers:
            Location:
              description: The path of what was made.
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '400':
          description: '`urn:trimwatch:malformed-body`: The body cannot be read.'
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
        '415':
          description: '`urn:trimwatch:unsupported-media-type`: The body is in a format that this route
            does not read.'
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
            examples:
              payments:
                value:
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/vnd.apache.arrow.file:
            schema:
              type: string
              format: binary
          application/vnd.apache.arrow.stream:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
          description: A retry returns what the first made.
          title: Idempotency-Key
        description: A retry returns what the first made.
      - name: prefer
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: '`wait=SECONDS` holds the reply until the job ends, for at most 55 s.'
          title: Prefer
        description: '`wait=SECONDS` holds the reply until the job ends, for at most 55 s.'
        examples:
          wait:
            summary: Wait for the end
            value: wait=55
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          headers:
            Location:
              description: The path of what was made.
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:queue-full`: The workspace has too many unfinished jobs.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
            examples:
              tclust:
                value:
                  method: tclust
                  params:
                    k: 3
                    alpha: 0.05
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              screen:
                value:
                  method: screen
                  params:
                    alert_rate: 0.02
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              cluster:
                value:
                  method: cluster
                  params: {}
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              tkmeans:
                value:
                  method: tkmeans
                  params:
                    k: 3
                    alpha: 0.05
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              mcd:
                value:
                  method: mcd
                  params:
                    alpha: 0.25
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              rtclust:
                value:
                  method: rtclust
                  params:
                    k: 3
                    alpha: 0.15
                    alpha_l: 0.01
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              rlg:
                value:
                  method: rlg
                  params:
                    dimensions:
                    - 1
                    - 1
                    - 1
                    alpha: 0.05
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              tclustreg:
                value:
                  method: tclustreg
                  params:
                    response: amount
                    k: 2
                    alpha: 0.05
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              fuzzy_regression:
                value:
                  method: fuzzy_regression
                  params:
                    response: amount
                    k: 2
                    alpha: 0.05
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              cmeans:
                value:
                  method: cmeans
                  params:
                    k: 3
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              fuzzy_outliers:
                value:
                  method: fuzzy_outliers
                  params:
                    k: 3
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              skmeans:
                value:
                  method: skmeans
                  params:
                    k: 3
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              sclust:
                value:
                  method: sclust
                  params:
                    k: 3
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              snipem:
                value:
                  method: snipem
                  params: {}
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              stem:
                value:
                  method: stem
                  params:
                    trim_rows: 5
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              double_kmeans:
                value:
                  method: double_kmeans
                  params:
                    k_rows: 3
                    k_columns: 2
                    trim_rows: 5
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              snipped_double_kmeans:
                value:
                  method: snipped_double_kmeans
                  params:
                    k_rows: 3
                    k_columns: 2
                    alpha: 0.02
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              forward_search:
                value:
                  method: forward_search
                  params:
                    rules: improved
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
              forward_clusters:
                value:
                  method: forward_clusters
                  params:
                    n_starts: 200
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [19.5, 3.4, 3.5, 13.1]
                  - [14.8, 3.8, 1.7, 12.8]
                  - [16.2, 3.2, 4.1, 9.6]
                  - [24.1, 2.5, 3.9, 12.4]
                  - [27.9, 4.7, 4.4, 10.0]
                  - [14.6, 3.2, 3.6, 6.0]
                  - [21.4, 3.7, 3.4, 11.6]
                  - [28.5, 5.1, 3.0, 13.8]
                  - [17.9, 3.4, 3.2, 13.5]
                  - [22.1, 3.1, 4.0, 12.6]
                  - [20.2, 4.8, 2.2, 14.3]
                  - [27.7, 3.5, 2.9, 9.6]
                  - [22.3, 4.0, 2.6, 11.1]
                  - [20.9, 3.4, 1.2, 14.2]
                  - [29.1, 3.5, 3.3, 11.9]
                  - [24.1, 3.4, 1.6, 14.8]
                  - [23.1, 4.9, 3.5, 14.6]
                  - [6.6, 1.9, 3.3, 12.1]
                  - [26.7, 4.4, 2.0, 10.0]
                  - [28.9, 3.9, 3.0, 7.7]
                  - [77.0, 16.0, 4.7, 33.4]
                  - [94.1, 18.8, 8.6, 35.6]
                  - [105.6, 19.5, 7.5, 37.3]
                  - [97.5, 18.3, 8.0, 39.6]
                  - [89.8, 17.7, 7.8, 35.2]
                  - [82.9, 16.9, 7.9, 37.6]
                  - [89.1, 18.6, 9.5, 34.1]
                  - [86.4, 18.3, 6.8, 31.7]
                  - [80.5, 16.6, 8.0, 39.4]
                  - [88.3, 18.0, 8.2, 34.7]
                  - [97.6, 18.7, 7.9, 29.9]
                  - [83.5, 16.8, 8.1, 31.5]
                  - [76.6, 16.6, 8.8, 34.4]
                  - [85.1, 16.8, 7.1, 37.4]
                  - [101.6, 17.8, 9.6, 33.1]
                  - [85.3, 17.5, 8.0, 33.4]
                  - [152.0, 6.0, 22.9, 18.4]
                  - [154.4, 5.9, 21.9, 20.2]
                  - [157.9, 5.5, 20.9, 17.8]
                  - [145.1, 5.2, 23.9, 19.0]
                  - [157.1, 7.7, 22.8, 17.1]
                  - [151.2, 5.5, 21.0, 24.2]
                  - [154.2, 6.9, 22.0, 23.9]
                  - [162.5, 6.9, 22.3, 19.5]
                  - [150.4, 6.4, 21.7, 13.8]
                  - [154.5, 5.8, 22.2, 20.4]
                  - [155.5, 6.7, 22.6, 21.3]
                  - [146.9, 4.5, 22.4, 15.5]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [385.6, 7.7, 40.5, 41.1]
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
          description: '`wait=SECONDS` holds the reply until the job ends, for at most 55 s.'
          title: Prefer
        description: '`wait=SECONDS` holds the reply until the job ends, for at most 55 s.'
        examples:
          wait:
            summary: Wait for the end
            value: wait=55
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - csv
          - parquet
          type: string
          description: '`csv` and `parquet` hold every item, not a page.'
          default: json
          title: Format
        description: '`csv` and `parquet` hold every item, not a page.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Monitoring'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
      description: What one fit, or a scoring job's model, says of each row.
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
      - name: include
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Columns of the table to return with each row, between commas.
          default: []
          title: Include
        description: Columns of the table to return with each row, between commas.
      - name: group_by
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: A column. Each of its values gives its worst row, the worst first.
          title: Group By
        description: A column. Each of its values gives its worst row, the worst first.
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
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - csv
          - parquet
          type: string
          description: '`csv` and `parquet` hold every item, not a page.'
          default: json
          title: Format
        description: '`csv` and `parquet` hold every item, not a page.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Row_'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - csv
          - parquet
          type: string
          description: '`csv` and `parquet` hold every item, not a page.'
          default: json
          title: Format
        description: '`csv` and `parquet` hold every item, not a page.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Cell_'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
  /v1/jobs/{job_id}/summary:
    get:
      tags:
      - results
      summary: Get Summary
      description: What one fit found, in plain words, with its top rows.
      operationId: get_summary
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
                $ref: '#/components/schemas/Summary'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
  /v1/jobs/{job_id}/report:
    get:
      tags:
      - results
      summary: Get Report
      description: The summary and the plots, as one HTML page that needs no network.
      operationId: get_report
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
            text/html:
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
  /v1/models/{ref}/file:
    get:
      tags:
      - models
      summary: Get Model File
      description: The model as a file, for `trimwatch.load`, `trimwatch score` or another service.
      operationId: get_model_file
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models:
    post:
      tags:
      - models
      summary: Create Model
      description: Freeze a fit as the next version of a name. `job_id` is the `id` of a job of yours.
      operationId: create_model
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
          description: A retry returns what the first made.
          title: Idempotency-Key
        description: A retry returns what the first made.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          headers:
            Location:
              description: The path of what was made.
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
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
        '409':
          description: '`urn:trimwatch:job-not-succeeded`: The job has no results.


            `urn:trimwatch:key-reused`: The idempotency key belongs to another request.'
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
              $ref: '#/components/schemas/ModelRequest'
    get:
      tags:
      - models
      summary: List Models
      description: Newest first.
      operationId: list_models
      parameters:
      - name: name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[^\x00]*$
          - type: 'null'
          description: Its versions only.
          title: Name
        description: Its versions only.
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
                $ref: '#/components/schemas/Page_Model_'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/import:
    post:
      tags:
      - models
      summary: Import Model
      description: Check a model file, from another service or the library, and add it as a name's version.
      operationId: import_model
      parameters:
      - name: name
        in: query
        required: true
        schema:
          type: string
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
          title: Name
      - name: promote
        in: query
        required: false
        schema:
          type: boolean
          default: true
          title: Promote
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A retry returns what the first made.
          title: Idempotency-Key
        description: A retry returns what the first made.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          headers:
            Location:
              description: The path of what was made.
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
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
          application/octet-stream:
            schema:
              type: string
              format: binary
  /v1/models/{ref}:
    get:
      tags:
      - models
      summary: Get Model
      description: '`ref` is an id, `name@version`, or a name for its current version.'
      operationId: get_model
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - models
      summary: Delete Model
      description: Remove one version. Its name never falls back to one that was rolled back or only staged.
      operationId: delete_model
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      responses:
        '204':
          description: Successful Response
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{ref}/score:
    post:
      tags:
      - models
      summary: Score Rows
      description: Score new rows at once. Columns are matched by name, and every row gets a status.
      operationId: score_rows
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scores'
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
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
        '415':
          description: '`urn:trimwatch:unsupported-media-type`: The body is in a format that this route
            does not read.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScoreRequest'
            examples:
              new payments:
                value:
                  columns:
                  - amount
                  - items
                  - distance_km
                  - minutes
                  data:
                  - [166.1, 7.2, 20.4, 22.8]
                  - [322.4, 17.0, 30.8, 34.6]
                  - [203.7, 18.4, 31.5, 25.8]
                  - [226.4, 5.4, 14.4, 27.4]
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/vnd.apache.arrow.file:
            schema:
              type: string
              format: binary
          application/vnd.apache.arrow.stream:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
      - name: delimiter
        in: query
        schema:
          anyOf:
          - enum:
            - ','
            - ;
            - '|'
            - tab
            - space
            - none
            type: string
          - type: 'null'
          description: '`space` is any run of blanks; `none` is a file of one column.'
          title: Delimiter
      - name: decimal
        in: query
        schema:
          anyOf:
          - enum:
            - .
            - ','
            type: string
          - type: 'null'
          title: Decimal
      - name: dates
        in: query
        schema:
          anyOf:
          - enum:
            - dmy
            - mdy
            type: string
          - type: 'null'
          description: Whether the day or the month comes first in 01/02/2026.
          title: Dates
      - name: header
        in: query
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Header
      - name: skip_rows
        in: query
        schema:
          anyOf:
          - maximum: 1000
            minimum: 0
            type: integer
          - type: 'null'
          description: Lines above the table, not counting blank ones.
          title: Skip Rows
      - name: encoding
        in: query
        schema:
          anyOf:
          - enum:
            - utf-8
            - utf-16
            - cp1250
            - cp1251
            - cp1252
            - shift_jis
            - gbk
            type: string
          - type: 'null'
          title: Encoding
      - name: missing
        in: query
        schema:
          description: Further words or numbers that mean a missing cell.
          items:
            type: string
          maxItems: 100
          title: Missing
          type: array
      - name: text
        in: query
        schema:
          description: Columns to keep as text, whatever they hold.
          items:
            type: string
          title: Text
          type: array
      - name: sheet
        in: query
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: alert_rate
        in: query
        schema:
          anyOf:
          - description: The share of rows like the training ones to flag.
            exclusiveMaximum: 1
            exclusiveMinimum: 0
            type: number
          - type: 'null'
          title: Alert Rate
      - name: format
        in: query
        schema:
          default: json
          enum:
          - json
          - csv
          - parquet
          title: Format
          type: string
      - name: flagged
        in: query
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: '`true` returns only the alerts. `drift` still counts every row.'
          title: Flagged
      - name: include
        in: query
        schema:
          description: Columns of the table to return with each row, between commas.
          items:
            type: string
          title: Include
          type: array
  /v1/models/{ref}/forget:
    post:
      tags:
      - models
      summary: Forget Values
      description: Add a version that holds nothing of some values, and takes them as unseen.
      operationId: forget_values
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            minLength: 1
            maxLength: 255
          - type: 'null'
          description: A retry returns what the first made.
          title: Idempotency-Key
        description: A retry returns what the first made.
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          headers:
            Location:
              description: The path of what was made.
              schema:
                type: string
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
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
              $ref: '#/components/schemas/ForgetRequest'
  /v1/models/{ref}/promote:
    post:
      tags:
      - models
      summary: Promote Model
      description: Point a model's name at this version, which also rolls a name back.
      operationId: promote_model
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/models/{ref}/compare:
    post:
      tags:
      - models
      summary: Compare Models
      description: Score one table with this model and a baseline. With a file, the options go in the
        query.
      operationId: compare_models
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      - name: delimiter
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - ','
            - ;
            - '|'
            - tab
            - space
            - none
            type: string
          - type: 'null'
          description: '`space` is any run of blanks; `none` is a file of one column.'
          title: Delimiter
        description: '`space` is any run of blanks; `none` is a file of one column.'
      - name: decimal
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - .
            - ','
            type: string
          - type: 'null'
          title: Decimal
      - name: dates
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - dmy
            - mdy
            type: string
          - type: 'null'
          description: Whether the day or the month comes first in 01/02/2026.
          title: Dates
        description: Whether the day or the month comes first in 01/02/2026.
      - name: header
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Header
      - name: skip_rows
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 1000
            minimum: 0
          - type: 'null'
          description: Lines above the table, not counting blank ones.
          title: Skip Rows
        description: Lines above the table, not counting blank ones.
      - name: encoding
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - utf-8
            - utf-16
            - cp1250
            - cp1251
            - cp1252
            - shift_jis
            - gbk
            type: string
          - type: 'null'
          title: Encoding
      - name: missing
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          maxItems: 100
          description: Further words or numbers that mean a missing cell.
          title: Missing
        description: Further words or numbers that mean a missing cell.
      - name: text
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
          description: Columns to keep as text, whatever they hold.
          title: Text
        description: Columns to keep as text, whatever they hold.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
      - name: alert_rate
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            exclusiveMaximum: 1
            exclusiveMinimum: 0
            description: The share of rows like the training ones to flag.
          - type: 'null'
          title: Alert Rate
      - name: baseline
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00]+$
          - type: 'null'
          description: The model to compare with. It must be given, in the body or the query.
          title: Baseline
        description: The model to compare with. It must be given, in the body or the query.
      - name: dataset_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00]+$
          - type: 'null'
          title: Dataset Id
      - name: label_column
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: 'Analysts'' verdicts: 1 for a true alert, 0 for a false one, and blank if not reviewed.'
          title: Label Column
        description: 'Analysts'' verdicts: 1 for a true alert, 0 for a false one, and blank if not reviewed.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelComparison'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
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
        '415':
          description: '`urn:trimwatch:unsupported-media-type`: The body is in a format that this route
            does not read.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CompareRequest'
          text/csv:
            schema:
              type: string
              format: binary
          text/tab-separated-values:
            schema:
              type: string
              format: binary
          application/gzip:
            schema:
              type: string
              format: binary
          application/vnd.apache.parquet:
            schema:
              type: string
              format: binary
          application/vnd.apache.arrow.file:
            schema:
              type: string
              format: binary
          application/vnd.apache.arrow.stream:
            schema:
              type: string
              format: binary
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
              format: binary
  /v1/models/{ref}/drift:
    get:
      tags:
      - models
      summary: Get Drift
      description: What this version has scored on each day, and the columns that have moved over those
        days.
      operationId: get_drift
      parameters:
      - name: ref
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Ref
      - name: since
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The first day, such as 2026-03-01, in UTC. By default 30 days ago.
          title: Since
        description: The first day, such as 2026-03-01, in UTC. By default 30 days ago.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DriftHistory'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '404':
          description: '`urn:trimwatch:not-found`: There is no such resource.'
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
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
  /v1/jobs/{job_id}/trajectories:
    get:
      tags:
      - trajectories
      summary: Get Trajectories
      description: The curves of one fit, with their envelopes.
      operationId: get_trajectories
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
                $ref: '#/components/schemas/Trajectories'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
  /v1/jobs/{job_id}/trajectories/frequencies:
    get:
      tags:
      - trajectories
      summary: Get Frequencies
      description: The different subsets at one step, with their minimum distances and how many hold each.
      operationId: get_frequencies
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      - name: step
        in: query
        required: true
        schema:
          type: integer
          description: 'One of the trajectories'' `steps`: the number of rows in the subset.'
          title: Step
        description: 'One of the trajectories'' `steps`: the number of rows in the subset.'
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
                $ref: '#/components/schemas/Frequencies'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
  /v1/jobs/{job_id}/trajectories/searches/{search}:
    get:
      tags:
      - trajectories
      summary: Get Search
      description: One search's whole curve and entry plot, and its subset at a step.
      operationId: get_search
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
      - name: search
        in: path
        required: true
        schema:
          type: integer
          minimum: 0
          title: Search
      - name: step
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
          - type: 'null'
          description: 'One of the trajectories'' `steps`: the number of rows in the subset.'
          title: Step
        description: 'One of the trajectories'' `steps`: the number of rows in the subset.'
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
                $ref: '#/components/schemas/WholeSearch'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
  /v1/densities:
    post:
      tags:
      - densities
      summary: Compute Densities
      description: Each row's normal log density over its present cells. Nothing is stored.
      operationId: compute_densities
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DensityRequest'
            examples:
              a missing cell:
                value:
                  data:
                  - [0.5, null]
                  - - 1
                    - -1
                  mean:
                  - 0
                  - 0
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Densities'
        '422':
          description: '`urn:trimwatch:invalid-request`: The table or a parameter cannot be used.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: '`urn:trimwatch:unauthorized`: The request has no valid API key.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: '`urn:trimwatch:too-many-requests`: The workspace is over its request rate.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
        '503':
          description: '`urn:trimwatch:unavailable`: The database cannot be used.


            `urn:trimwatch:busy`: Other large uploads hold the memory that this one needs.


            `urn:trimwatch:not-ready`: No worker has made this answer yet.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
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
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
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
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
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
          headers:
            Retry-After:
              description: Seconds to wait.
              schema:
                type: integer
  /metrics:
    get:
      tags:
      - health
      summary: Get Metrics
      description: 'For Prometheus. Queue depths are the whole service''s; the rest are this process''s.


        If the service has keys, send one to see the counts of its workspace''s models too.'
      operationId: get_metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        '403':
          description: '`urn:trimwatch:not-local`: A service without keys answers only its own machine.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Budget:
      properties:
        alert_rate:
          type: number
          title: Alert Rate
        alerts:
          type: integer
          title: Alerts
        reviewed:
          type: integer
          title: Reviewed
          description: How many of these alerts have a label.
        precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Precision
          description: The share of the reviewed alerts that is labelled 1.
        recall:
          anyOf:
          - type: number
          - type: 'null'
          title: Recall
          description: The share of all the rows labelled 1 that is among these alerts.
      type: object
      required:
      - alert_rate
      - alerts
      - reviewed
      - precision
      - recall
      title: Budget
      description: What would come of reviewing a model's highest-scoring rows.
    CMeansSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a fit takes on the whole table. Default: 1000.'
          maximum: 100000
          minimum: 1
          title: Max Iterations
          type: integer
        tolerance:
          description: 'A fit has converged when no centre moves by more than this share of the data''s
            scale. Default: 1e-09.'
          maximum: 1
          minimum: 0
          title: Tolerance
          type: number
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
        m:
          anyOf:
          - maximum: 100
            minimum: 1
            type: number
          - type: 'null'
          description: The fuzzifier; 1 is k-means. By default 2, lowered until the fit does not collapse.
          title: M
        variant:
          description: 'What pulls on a centre: memberships, typicalities, or both. Default: "fuzzy".'
          enum:
          - fuzzy
          - possibilistic
          - possibilistic_fuzzy
          title: Variant
          type: string
        eta:
          description: 'The exponent of the typicalities, as m is of the memberships. Default: 2.0.'
          maximum: 100
          minimum: 1.01
          title: Eta
          type: number
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: CMeansSettings
      type: object
    Cell:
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
        z:
          anyOf:
          - type: number
          - type: 'null'
          title: Z
        row:
          type: integer
          title: Row
        id:
          title: Id
      type: object
      required:
      - column
      - observed
      - expected
      - z
      - row
      - id
      title: Cell
      description: A cell that a fit snipped or flagged.
    ClusterJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: cluster
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/ClusterSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: ClusterJob
      type: object
      description: 'Finds the clusters, of any number and shape, and flags the outliers. Needs no parameters.


        It fits a robust mixture with as many components as the rows support, and merges those with no

        valley between them. Rows with missing cells are used. There is no objective.'
    ClusterSettings:
      additionalProperties: false
      properties:
        k:
          anyOf:
          - maximum: 100
            minimum: 1
            type: integer
          - type: 'null'
          description: The number of clusters. By default as many as `merge_threshold` leaves.
          title: K
        merge_threshold:
          description: 'Subgroups whose separation is below this are one cluster, so a higher value gives
            fewer

            clusters. It has no effect if `k` is given. Default: 1.0.'
          minimum: 0
          title: Merge Threshold
          type: number
      title: ClusterSettings
      type: object
    CmeansJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: cmeans
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/CMeansSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: CmeansJob
      type: object
      description: 'Round clusters that share the rows: each row has a membership in every cluster.


        The objective is the weighted sum of squared distances, in scaled units; lower is better.

        Bezdek (1981); Krishnapuram and Keller (1993); Pal, Pal, Keller and Bezdek (2005).'
    CompareRequest:
      additionalProperties: false
      properties:
        alert_rate:
          anyOf:
          - description: The share of rows like the training ones to flag.
            exclusiveMaximum: 1
            exclusiveMinimum: 0
            type: number
          - type: 'null'
          default: null
          title: Alert Rate
        baseline:
          anyOf:
          - maxLength: 200
            pattern: ^[^\x00]+$
            type: string
          - type: 'null'
          default: null
          description: The model to compare with. It must be given, in the body or the query.
          title: Baseline
        dataset_id:
          anyOf:
          - maxLength: 200
            pattern: ^[^\x00]+$
            type: string
          - type: 'null'
          default: null
          title: Dataset Id
        label_column:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: 'Analysts'' verdicts: 1 for a true alert, 0 for a false one, and blank if not reviewed.'
          title: Label Column
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      title: CompareRequest
      type: object
    Curve:
      properties:
        steps:
          items:
            type: integer
          type: array
          title: Steps
        min_distances:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Min Distances
        envelopes:
          $ref: '#/components/schemas/Envelopes'
      type: object
      required:
      - steps
      - min_distances
      - envelopes
      title: Curve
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
            - timestamp
          type: object
          title: Types
          description: The type of each column. A timestamp is the clock time as written, without its
            zone.
        has_row_ids:
          type: boolean
          title: Has Row Ids
        reading:
          $ref: '#/components/schemas/Reading'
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
      - reading
      - created_at
      title: Dataset
    DayDrift:
      properties:
        rows:
          type: integer
          title: Rows
        scored_rows:
          type: integer
          title: Scored Rows
        flagged_rows:
          type: integer
          title: Flagged Rows
        observed_alert_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed Alert Rate
        expected_alert_rate:
          type: number
          title: Expected Alert Rate
        moved_columns:
          items:
            $ref: '#/components/schemas/MovedColumn'
          type: array
          title: Moved Columns
        day:
          type: string
          format: date
          title: Day
      type: object
      required:
      - rows
      - scored_rows
      - flagged_rows
      - observed_alert_rate
      - expected_alert_rate
      - moved_columns
      - day
      title: DayDrift
      description: Of one day, in UTC.
    Densities:
      properties:
        features:
          items:
            type: string
          type: array
          title: Features
        items:
          items:
            $ref: '#/components/schemas/Density'
          type: array
          title: Items
          description: One for each row.
      type: object
      required:
      - features
      - items
      title: Densities
    Density:
      properties:
        row:
          type: integer
          title: Row
        id:
          title: Id
        log_density:
          anyOf:
          - type: number
          - type: 'null'
          title: Log Density
        present_cells:
          type: integer
          title: Present Cells
      type: object
      required:
      - row
      - id
      - log_density
      - present_cells
      title: Density
    DensityRequest:
      additionalProperties: false
      properties:
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
        features:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: The columns that `mean` and `covariance` describe; by default the numeric ones.
          title: Features
        mean:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          default: null
          description: By default 0.
          title: Mean
        covariance:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          default: null
          description: Symmetric and positive definite; by default the identity.
          title: Covariance
        empty_row:
          anyOf:
          - type: number
          - type: 'null'
          default: 0.0
          description: The log density to give a row whose cells are all missing.
          title: Empty Row
      title: DensityRequest
      type: object
    Disagreement:
      properties:
        row:
          type: integer
          title: Row
        id:
          title: Id
        candidate_rank:
          type: integer
          title: Candidate Rank
        baseline_rank:
          type: integer
          title: Baseline Rank
        candidate_flagged:
          type: boolean
          title: Candidate Flagged
        baseline_flagged:
          type: boolean
          title: Baseline Flagged
      type: object
      required:
      - row
      - id
      - candidate_rank
      - baseline_rank
      - candidate_flagged
      - baseline_flagged
      title: Disagreement
      description: Rank 1 is a model's most outlying row. A row that it cannot score comes last.
    DoubleKMeansSettings:
      additionalProperties: false
      properties:
        k_rows:
          description: The number of groups of rows.
          maximum: 100
          minimum: 1
          title: K Rows
          type: integer
        k_columns:
          description: The number of groups of columns.
          maximum: 100
          minimum: 1
          title: K Columns
          type: integer
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "none".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: Random starts; by default 96.
          title: N Starts
        max_iterations:
          description: 'The most rounds that a start takes. Default: 200.'
          maximum: 100000
          minimum: 1
          title: Max Iterations
          type: integer
        tolerance:
          description: 'A fit has converged when a round lowers the objective by no more than this share.
            Default: 1e-10.'
          maximum: 1
          minimum: 0
          title: Tolerance
          type: number
        trim_rows:
          description: 'The number of rows left out of the fit. By default those that lie far out. Default:
            0.'
          minimum: 0
          title: Trim Rows
          type: integer
        trim_columns:
          description: 'The number of columns left out of the fit. By default those that fit far worse
            than most. Default: 0.'
          minimum: 0
          title: Trim Columns
          type: integer
      title: DoubleKMeansSettings
      type: object
    DoubleKmeansJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: double_kmeans
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/DoubleKMeansSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: DoubleKmeansJob
      type: object
      description: 'Groups of rows and groups of columns, with one centre for each block, fitted without
        the

        worst `trim_rows` rows and `trim_columns` columns.


        The objective is the sum of squares of the cells that are left; lower is better. Farcomeni

        (2009).'
    Drift:
      properties:
        rows:
          type: integer
          title: Rows
        scored_rows:
          type: integer
          title: Scored Rows
        flagged_rows:
          type: integer
          title: Flagged Rows
        observed_alert_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed Alert Rate
        expected_alert_rate:
          type: number
          title: Expected Alert Rate
        moved_columns:
          items:
            $ref: '#/components/schemas/MovedColumn'
          type: array
          title: Moved Columns
          description: Judged in batches of 20 rows or more.
      type: object
      required:
      - rows
      - scored_rows
      - flagged_rows
      - observed_alert_rate
      - expected_alert_rate
      - moved_columns
      title: Drift
    DriftHistory:
      properties:
        rows:
          type: integer
          title: Rows
        scored_rows:
          type: integer
          title: Scored Rows
        flagged_rows:
          type: integer
          title: Flagged Rows
        observed_alert_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed Alert Rate
        expected_alert_rate:
          type: number
          title: Expected Alert Rate
        moved_columns:
          items:
            $ref: '#/components/schemas/MovedColumn'
          type: array
          title: Moved Columns
        model_id:
          type: string
          title: Model Id
        since:
          type: string
          format: date
          title: Since
        history:
          items:
            $ref: '#/components/schemas/DayDrift'
          type: array
          title: History
      type: object
      required:
      - rows
      - scored_rows
      - flagged_rows
      - observed_alert_rate
      - expected_alert_rate
      - moved_columns
      - model_id
      - since
      - history
      title: DriftHistory
      description: The sums over all the days, and each day's own.
    Envelopes:
      properties:
        levels:
          items:
            type: number
          type: array
          title: Levels
        values:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Values
          description: For each level, a value at each step.
        simulations:
          type: integer
          title: Simulations
          description: The samples that they rest on; 0 for the formula.
      type: object
      required:
      - levels
      - values
      - simulations
      title: Envelopes
      description: Quantiles of the minimum distance if all rows came from one normal population.
    Estimates:
      properties:
        title:
          type: string
          title: Title
        header:
          items:
            type: string
          type: array
          title: Header
        rows:
          items:
            items:
              type: string
            type: array
          type: array
          title: Rows
        note:
          type: string
          title: Note
          default: ''
      type: object
      required:
      - title
      - header
      - rows
      title: Estimates
      description: A small table of what a fit estimated, as text. A fit's result has the numbers.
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
    FlaggedCell:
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
        z:
          anyOf:
          - type: number
          - type: 'null'
          title: Z
      type: object
      required:
      - column
      - observed
      - expected
      - z
      title: FlaggedCell
    ForgetRequest:
      additionalProperties: false
      properties:
        column:
          description: A category, such as the customer, or the model's `segment_by`.
          title: Column
          type: string
        values:
          items: {}
          maxItems: 1000000
          minItems: 1
          title: Values
          type: array
        promote:
          anyOf:
          - type: boolean
          - type: 'null'
          default: null
          description: By default the new version becomes current if the one that it comes from is.
          title: Promote
      required:
      - column
      - values
      title: ForgetRequest
      type: object
    ForwardClustersJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: forward_clusters
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/ForwardClustersSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: ForwardClustersJob
      type: object
      description: 'Finds how many normal clusters there are, their rows, and the rows that are in none.


        A search that starts within a cluster shows a peak as it runs out of that cluster''s rows. The

        result does not depend on the columns'' units, and has no objective. Atkinson and Riani (2007).'
    ForwardClustersSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 5000
            minimum: 1
            type: integer
          - type: 'null'
          description: Searches from random starts. By default 500; from 1,000 rows on, at most 200.
          title: N Starts
        initial_size:
          anyOf:
          - minimum: 2
            type: integer
          - type: 'null'
          description: The rows in a random start. By default one more than the columns that are searched.
          title: Initial Size
        min_cluster_size:
          anyOf:
          - minimum: 8
            type: integer
          - type: 'null'
          description: 'By default 5 rows for each column and 5 more, and at least 20; past 32 columns,
            half

            of that. Among groups that are all small, 4 for each column and 4 more, and at least 10.'
          title: Min Cluster Size
        n_simulations:
          anyOf:
          - maximum: 5000
            minimum: 0
            type: integer
          - type: 'null'
          description: Normal samples to search for the simulated envelopes, which are for plots and decide
            nothing. By default 200, or none above about 1,000 rows.
          title: N Simulations
      title: ForwardClustersSettings
      type: object
    ForwardSearchJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: forward_search
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/ForwardSearchSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: ForwardSearchJob
      type: object
      description: 'Flags the rows that do not belong to a normal population, with no share to choose.


        On clean normal data 1 or 2 tables in 100 get any flag. The result does not depend on the

        columns'' units, and has no objective. Riani, Atkinson and Cerioli (2009).'
    ForwardSearchSettings:
      additionalProperties: false
      properties:
        start_rows:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          description: 'The first subset: at least one row more than there are columns. By default central
            rows.'
          title: Start Rows
        rules:
          description: '`improved` reports a large second population as a cluster, smooths coarse columns,
            counts

            copied rows once, and ignores early signals that chance explains. `published` does not. Default:
            "improved".'
          enum:
          - improved
          - published
          title: Rules
          type: string
        n_simulations:
          anyOf:
          - maximum: 5000
            minimum: 0
            type: integer
          - type: 'null'
          description: Normal samples to search for the simulated envelopes, which are for plots and decide
            nothing. By default 200, or none above about 1,000 rows.
          title: N Simulations
      title: ForwardSearchSettings
      type: object
    Frequencies:
      properties:
        step:
          type: integer
          title: Step
        levels:
          items:
            type: number
          type: array
          title: Levels
        envelopes:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Envelopes
        subsets:
          items:
            $ref: '#/components/schemas/Subset'
          type: array
          title: Subsets
          description: The largest distance first.
      type: object
      required:
      - step
      - levels
      - envelopes
      - subsets
      title: Frequencies
      description: The distribution of the minimum distance over the searches, at one step.
    FuzzyOutliersJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: fuzzy_outliers
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/FuzzyOutliersSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: FuzzyOutliersJob
      type: object
      description: 'Fuzzy memberships in given or robustly fitted centres, cut down for outlying rows.


        A row is flagged when it lies beyond its nearest centre''s fence, Q3 + 1.5 (Q3 - Q1) of the

        distances. The objective is that of fuzzy c-means at these centres. After Rosso.'
    FuzzyOutliersSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        k:
          anyOf:
          - description: The number of clusters.
            maximum: 100
            minimum: 1
            type: integer
          - type: 'null'
          description: The number of centres to fit by trimmed k-means.
          title: K
        centers:
          anyOf:
          - items:
              items:
                type: number
              type: array
            maxItems: 100
            minItems: 1
            type: array
          - type: 'null'
          description: Centres to use as they are, each with one value for each feature. Nothing is then
            scaled.
          title: Centers
        alpha:
          description: 'The share of rows left out of the fit. Default: 0.1.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        power:
          description: 'Memberships are proportional to distance to the minus this. Default: 2.0.'
          maximum: 100
          minimum: 0.1
          title: Power
          type: number
        fence:
          description: 'What the quartiles of the fence are taken of. Default: "distance".'
          enum:
          - distance
          - squared
          title: Fence
          type: string
        reference:
          description: 'What an outlier''s distance is compared with: the fence, or the farthest row inside
            it that

            lies between two clusters. Default: "fence".'
          enum:
          - fence
          - ambiguous
          title: Reference
          type: string
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: FuzzyOutliersSettings
      type: object
    FuzzyRegressionJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: fuzzy_regression
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/FuzzyRegressionSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: FuzzyRegressionJob
      type: object
      description: 'Several regression lines that share the rows, fitted to all but the least likely ones.


        The objective is the log-likelihood of the kept rows, weighted by their memberships to the

        power m; higher is better. Dotto, Farcomeni, García-Escudero and Mayo-Iscar (2016).'
    FuzzyRegressionSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        response:
          description: The column to predict. The features are the covariates.
          minLength: 1
          title: Response
          type: string
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
        alpha:
          description: 'The share of rows left out of the fit. Default: 0.05.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        restr_factor:
          description: 'The most that the lines'' residual variances may differ by, as a factor. Default:
            5.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        intercept:
          description: 'Without it, every line passes through the origin. Default: true.'
          title: Intercept
          type: boolean
        noise_power:
          anyOf:
          - maximum: 2
            minimum: 0
            type: number
          - type: 'null'
          description: 'The noise grows as this power of the amount: 0 is constant noise, and 1 an error
            in percent.

            By default it is chosen from the data.'
          title: Noise Power
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        m:
          anyOf:
          - maximum: 6
            minimum: 1
            type: number
          - type: 'null'
          description: The fuzzifier; 1 is crisp. By default 1.3, lowered until the fit does not collapse.
          title: M
        cluster_weights:
          description: 'Estimate each cluster''s weight. Without weights, spare clusters split real ones.
            Default: true.'
          title: Cluster Weights
          type: boolean
      title: FuzzyRegressionSettings
      type: object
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
      properties:
        timeout_seconds:
          type: number
          maximum: 604800.0
          exclusiveMinimum: 0.0
          title: Timeout Seconds
          description: Counted from when the job starts running.
          default: 3600
        method:
          type: string
          title: Method
        dataset_id:
          anyOf:
          - type: string
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Dataset Id
          description: A stored data set. Without it, the request holds the table itself.
        features:
          anyOf:
          - items:
              type: string
            type: array
            minItems: 1
          - type: 'null'
          title: Features
          description: The columns to fit; by default the numeric ones, other than the id, response and
            segment.
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          title: Id Column
          description: A column whose values are returned as the rows' ids.
        params:
          additionalProperties: true
          type: object
          title: Params
        grid:
          additionalProperties: {}
          type: object
          title: Grid
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          type: integer
          exclusiveMaximum: 9.223372036854776e+18
          minimum: 0.0
          title: Seed
          default: 0
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The id of the model that a scoring job uses.
        alert_rate:
          anyOf:
          - type: number
          - type: 'null'
          title: Alert Rate
      additionalProperties: false
      type: object
      required:
      - method
      title: JobRequest
      description: A scoring job shows the method, parameters and features of its model.
    JobSubmission:
      oneOf:
      - $ref: '#/components/schemas/TclustJob'
      - $ref: '#/components/schemas/ScreenJob'
      - $ref: '#/components/schemas/ClusterJob'
      - $ref: '#/components/schemas/TkmeansJob'
      - $ref: '#/components/schemas/McdJob'
      - $ref: '#/components/schemas/RtclustJob'
      - $ref: '#/components/schemas/RlgJob'
      - $ref: '#/components/schemas/TclustregJob'
      - $ref: '#/components/schemas/FuzzyRegressionJob'
      - $ref: '#/components/schemas/CmeansJob'
      - $ref: '#/components/schemas/FuzzyOutliersJob'
      - $ref: '#/components/schemas/SkmeansJob'
      - $ref: '#/components/schemas/SclustJob'
      - $ref: '#/components/schemas/SnipemJob'
      - $ref: '#/components/schemas/StemJob'
      - $ref: '#/components/schemas/DoubleKmeansJob'
      - $ref: '#/components/schemas/SnippedDoubleKmeansJob'
      - $ref: '#/components/schemas/ForwardSearchJob'
      - $ref: '#/components/schemas/ForwardClustersJob'
      - $ref: '#/components/schemas/ScoringJob'
    LinearGroupingSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        dimensions:
          description: 'One for each cluster: 0 is a point, 1 a line, 2 a plane, and so on.'
          items:
            minimum: 0
            type: integer
          maxItems: 100
          minItems: 1
          title: Dimensions
          type: array
        alpha:
          description: 'The share of rows left out of the fit. Default: 0.05.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: LinearGroupingSettings
      type: object
    McdJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: mcd
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: McdJob
      type: object
      description: 'The centre and covariance of one population, from the rows whose scatter is smallest.


        The objective is the log-likelihood of those rows, before reweighting; higher is better. The

        result does not depend on the columns'' units. Rousseeuw and Van Driessen (1999).'
    McdSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        alpha:
          description: 'The share of rows left out of the fit. Default: 0.25.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        reweight:
          description: 'Refit to all rows within the 97.5% ellipsoid of the first fit, and trim only the
            others. Default: true.'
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
    Model:
      properties:
        id:
          type: string
          title: Id
        name:
          type: string
          title: Name
        version:
          type: integer
          title: Version
        is_current:
          type: boolean
          title: Is Current
          description: Whether the name points at this version.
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
        types:
          additionalProperties:
            type: string
          type: object
          title: Types
          description: Of the columns that a new row needs, as they were in the fitted table.
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          title: Id Column
        seed:
          type: integer
          title: Seed
        data_hash:
          type: string
          title: Data Hash
          description: SHA-256 of the names and values that it was fitted to, whatever the order of the
            rows.
        training_rows:
          type: integer
          title: Training Rows
        job_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Job Id
          description: Null, as is `fit`, if the model was imported.
        fit:
          anyOf:
          - type: integer
          - type: 'null'
          title: Fit
        tags:
          additionalProperties:
            type: string
            maxLength: 500
          propertyNames:
            maxLength: 500
          type: object
          maxProperties: 50
          title: Tags
          description: Your own notes, such as a commit.
        created_at:
          type: string
          format: date-time
          title: Created At
      type: object
      required:
      - id
      - name
      - version
      - is_current
      - method
      - params
      - features
      - types
      - id_column
      - seed
      - data_hash
      - training_rows
      - created_at
      title: Model
      description: It never changes, outlives its job and data, and holds no training rows.
    ModelComparison:
      properties:
        rows:
          type: integer
          title: Rows
        reviewed_rows:
          type: integer
          title: Reviewed Rows
        shared_alerts:
          type: integer
          title: Shared Alerts
        rank_agreement:
          anyOf:
          - type: number
          - type: 'null'
          title: Rank Agreement
        candidate:
          $ref: '#/components/schemas/Performance'
        baseline:
          $ref: '#/components/schemas/Performance'
        differing_rows:
          items:
            $ref: '#/components/schemas/Disagreement'
          type: array
          title: Differing Rows
      type: object
      required:
      - rows
      - reviewed_rows
      - shared_alerts
      - rank_agreement
      - candidate
      - baseline
      - differing_rows
      title: ModelComparison
      description: Two models' verdicts on the same rows.
    ModelRequest:
      additionalProperties: false
      properties:
        name:
          description: A name in use gets a new version.
          maxLength: 100
          pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
          title: Name
          type: string
        promote:
          default: true
          description: Whether the version becomes the name's current one.
          title: Promote
          type: boolean
        tags:
          additionalProperties:
            maxLength: 500
            type: string
          description: Your own notes, such as a commit.
          maxProperties: 50
          propertyNames:
            maxLength: 500
          title: Tags
          type: object
        job_id:
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Job Id
          type: string
        fit:
          anyOf:
          - minimum: 0
            type: integer
          - type: 'null'
          default: null
          description: By default the job's only fit, or its recommended one.
          title: Fit
      required:
      - name
      - job_id
      title: ModelRequest
      type: object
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
    MovedColumn:
      properties:
        column:
          type: string
          title: Column
        stability_index:
          type: number
          title: Stability Index
          description: 'The population stability index: over 0.1 is a shift, and over 0.25 a large one.'
        observed_median:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed Median
          description: Null in the drift of a job or of days, for which only counts are kept.
        expected_median:
          anyOf:
          - type: number
          - type: 'null'
          title: Expected Median
        category:
          anyOf:
          - type: string
          - type: 'null'
          title: Category
          description: 'Of a category: the value whose share moved most, or null for its rarer and new
            values.'
        observed_share:
          anyOf:
          - type: number
          - type: 'null'
          title: Observed Share
        expected_share:
          anyOf:
          - type: number
          - type: 'null'
          title: Expected Share
      type: object
      required:
      - column
      - stability_index
      - observed_median
      - expected_median
      title: MovedColumn
    Notice:
      properties:
        code:
          type: string
          title: Code
        message:
          type: string
          title: Message
      type: object
      required:
      - code
      - message
      title: Notice
      description: Something to know about a result. `code` is stable; `message` is for people.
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
    Page_Model_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Model'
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
      title: Page[Model]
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
    Performance:
      properties:
        scored_rows:
          type: integer
          title: Scored Rows
        alerts:
          type: integer
          title: Alerts
        average_precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Average Precision
        budgets:
          items:
            $ref: '#/components/schemas/Budget'
          type: array
          title: Budgets
        model_id:
          type: string
          title: Model Id
      type: object
      required:
      - scored_rows
      - alerts
      - average_precision
      - budgets
      - model_id
      title: Performance
      description: Of one of the two models.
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
      description: Grid points, or the rows of a scoring job.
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
    Reading:
      properties:
        format:
          type: string
          enum:
          - json
          - csv
          - xlsx
          - parquet
          - arrow
          title: Format
        encoding:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
        delimiter:
          anyOf:
          - type: string
          - type: 'null'
          title: Delimiter
        decimal:
          anyOf:
          - type: string
          - type: 'null'
          title: Decimal
        header:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Header
        sheet:
          anyOf:
          - type: string
          - type: 'null'
          title: Sheet
        skipped_rows:
          type: integer
          title: Skipped Rows
          description: Titles above the table, empty records in it, and totals or notes below it.
          default: 0
        unit_rows:
          type: integer
          title: Unit Rows
          description: How many of the skipped rows held units, under the header.
          default: 0
        dates:
          anyOf:
          - type: string
            enum:
            - dmy
            - mdy
          - type: 'null'
          title: Dates
          description: Whether the day or the month comes first, if the file has dates such as 01/02/2026.
        units:
          additionalProperties:
            type: string
          type: object
          title: Units
          description: The currency or unit that was taken off each column's numbers, in lower case.
        debits_and_credits:
          items:
            type: string
          type: array
          title: Debits And Credits
          description: Columns whose signs came from marks such as DR and CR.
        guessed_decimals:
          additionalProperties:
            type: string
          type: object
          title: Guessed Decimals
          description: The decimal mark of each column that was read by the rule for `1,234` among whole
            numbers.
        missing:
          items:
            type: string
          type: array
          title: Missing
          description: The words that the option `missing` gave.
        row_ids_from:
          anyOf:
          - type: string
          - type: 'null'
          title: Row Ids From
          description: The column that gave the row ids; empty if it had no name.
        id_columns:
          items:
            type: string
          type: array
          title: Id Columns
          description: Columns that plainly hold ids or codes. They are quantities only if a job names
            them.
        left_out:
          items:
            type: string
          type: array
          title: Left Out
          description: Columns that are empty, or hold dates in an unknown order. No job takes them unasked.
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
          description: What was skipped or left out, and why. Every job on the table repeats them.
      type: object
      required:
      - format
      title: Reading
      description: How a body was read.
    Reason:
      properties:
        column:
          type: string
          title: Column
        observed:
          title: Observed
          description: A number, the value of a category, or a time. For a burst, the entity's recent
            rows.
        expected:
          title: Expected
          description: The value that the row's other cells would lead one to expect.
        share:
          anyOf:
          - type: number
          - type: 'null'
          title: Share
          description: This column's part of what makes the row outlying.
        text:
          anyOf:
          - type: string
          - type: 'null'
          title: Text
          description: The reason in words, which may change.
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
        solutions:
          items:
            $ref: '#/components/schemas/StableSolution'
          type: array
          title: Solutions
          description: Of a grid of k and restr_factor, by rising BIC.
      type: object
      required:
      - index
      - reason
      - is_decisive
      - runners_up
      - solutions
      title: Recommendation
    RlgJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: rlg
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/LinearGroupingSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: RlgJob
      type: object
      description: 'Clusters along lines, planes or other subspaces, fitted to all but the farthest rows.


        The objective is the sum of the kept rows'' squared distances from their subspaces, in scaled

        units; lower is better. García-Escudero, Gordaliza, San Martín, Van Aelst and Zamar (2009).'
    Row:
      properties:
        row:
          type: integer
          title: Row
        id:
          title: Id
        status:
          type: string
          title: Status
          description: '`ok`, why the row was not used, or a doubt about its score, such as `partial`.'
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
        cells:
          anyOf:
          - items:
              $ref: '#/components/schemas/FlaggedCell'
            type: array
          - type: 'null'
          title: Cells
          description: 'When a snipping model scores a row: the cells that it flags.'
        rows:
          anyOf:
          - type: integer
          - type: 'null'
          title: Rows
          description: With `group_by`, this row is the worst of so many.
        flagged_rows:
          anyOf:
          - type: integer
          - type: 'null'
          title: Flagged Rows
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
    RtclustJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: rtclust
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/RtclustSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: RtclustJob
      type: object
      description: 'Gaussian clusters that trim heavily at first, and then estimate the contamination.


        The objective is the log-likelihood of the rows that are kept in the end; it is not what the

        method maximises. Dotto, Farcomeni, García-Escudero and Mayo-Iscar (2018).'
    RtclustSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'The share of rows left out of the fit. Default: 0.25.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        alpha_l:
          description: 'The tail of each Gaussian cluster that is discarded in the end. Default: 0.025.'
          exclusiveMaximum: 1
          minimum: 1.0e-300
          title: Alpha L
          type: number
        restr_factor:
          description: 'The most that the eigenvalues of the initial fit may differ by, as a factor. Default:
            12.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        rules:
          description: '`improved` assigns rows by density, not distance, and corrects for the discarded
            tail. Default: "improved".'
          enum:
          - improved
          - published
          title: Rules
          type: string
        steps:
          description: 'The steps from alpha down to alpha_l. Default: 20.'
          maximum: 1000
          minimum: 1
          title: Steps
          type: integer
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: RtclustSettings
      type: object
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
    SclustJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: sclust
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/SclustSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: SclustJob
      type: object
      description: 'Gaussian clusters of any shape and size, fitted to all but the worst cells. A cell
        is judged

        by what the rest of its row predicts for it.


        The objective is the log-likelihood of the kept cells, with a fixed term for each other one;

        higher is better. Farcomeni (2014).'
    SclustSettings:
      additionalProperties: false
      properties:
        alpha:
          anyOf:
          - description: The share of cells left out of the fit.
            maximum: 0.25
            minimum: 0
            type: number
          - type: 'null'
          description: 'The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released,

            or snips as many cells as `initial_snipped_cells` has.'
          title: Alpha
        release:
          anyOf:
          - type: boolean
          - type: 'null'
          description: End by snipping just the cells that are outlying. By default, only if no level
            is given.
          title: Release
        trim_rows:
          anyOf:
          - minimum: 0
            type: integer
          - type: 'null'
          description: 'Whole rows to leave out. By default as many as the start has, or else none (stem:
            5%).'
          title: Trim Rows
        initial_snipped_cells:
          anyOf:
          - items:
              items:
                exclusiveMaximum: 1099511627776
                minimum: 0
                type: integer
              maxItems: 2
              minItems: 2
              type: array
            type: array
          - type: 'null'
          description: The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
          title: Initial Snipped Cells
        initial_labels:
          anyOf:
          - items:
              anyOf:
              - exclusiveMaximum: 32768
                minimum: -2
                type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: Each row's cluster in that start; -1 for a trimmed row.
          title: Initial Labels
        initial_centers:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: The centres of one more start, a row for each cluster.
          title: Initial Centers
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        logarithms:
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Read skewed columns by their logarithms. By default in a released fit, whose snips
            are

            findings. Not with `scale = none` or `initial_centers`.'
          title: Logarithms
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
          title: N Starts
        max_iterations:
          description: 'The most rounds that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a round gains no more than this: in log-likelihood per
            row (by

            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).'
          title: Tolerance
        restr_factor:
          description: 'The most that eigenvalues may differ by. A tight bound cannot hold strong correlation.
            Default: 1000.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        initial_covariances:
          anyOf:
          - items:
              items:
                items:
                  type: number
                type: array
              type: array
            type: array
          - type: 'null'
          description: A matrix for each of `initial_centers`.
          title: Initial Covariances
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
      title: SclustSettings
      type: object
    ScoreRequest:
      additionalProperties: false
      properties:
        alert_rate:
          anyOf:
          - description: The share of rows like the training ones to flag.
            exclusiveMaximum: 1
            exclusiveMinimum: 0
            type: number
          - type: 'null'
          default: null
          title: Alert Rate
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      title: ScoreRequest
      type: object
    Scores:
      properties:
        model_id:
          type: string
          title: Model Id
        items:
          items:
            $ref: '#/components/schemas/Row'
          type: array
          title: Items
        drift:
          $ref: '#/components/schemas/Drift'
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
      type: object
      required:
      - model_id
      - items
      - drift
      - warnings
      title: Scores
    ScoringJob:
      additionalProperties: false
      description: Score a stored table with a model.
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        model:
          description: An id, `name@version`, or a name for the version that is current now.
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Model
          type: string
        dataset_id:
          maxLength: 200
          pattern: ^[^\x00]+$
          title: Dataset Id
          type: string
        id_column:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: By default the model's own, or else the table's row ids.
          title: Id Column
        alert_rate:
          anyOf:
          - description: The share of rows like the training ones to flag.
            exclusiveMaximum: 1
            exclusiveMinimum: 0
            type: number
          - type: 'null'
          default: null
          title: Alert Rate
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
      required:
      - model
      - dataset_id
      title: ScoringJob
      type: object
    ScreenJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: screen
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/ScreenSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: ScreenJob
      type: object
      description: 'Rank the rows of a raw table by how outlying they are, and flag and explain the top
        ones.


        It needs no parameters, and takes numbers, categories, entities and times as they come. Numbers

        are judged given the categories, by an ensemble of small TCLUST fits, and categories given each

        other. A p-value is a rank among the fitted rows.'
    ScreenSettings:
      additionalProperties: false
      properties:
        alert_rate:
          anyOf:
          - exclusiveMinimum: 0
            maximum: 1
            type: number
          - type: 'null'
          description: 'The share of rows to flag. Null when `top_n` is given. Default: 0.01.'
          title: Alert Rate
        top_n:
          anyOf:
          - minimum: 1
            type: integer
          - type: 'null'
          description: The number of rows to flag, in place of `alert_rate`.
          title: Top N
        segment_by:
          anyOf:
          - type: string
          - type: 'null'
          description: A column, such as the product. Each row is judged against the rows that share its
            value.
          title: Segment By
        categorical:
          description: 'Columns of numbers that are codes, besides those that their names or values give
            away. Or a

            mapping to true or false, where false says that a column is a quantity.'
          title: Categorical
        bursts_by:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          description: 'Columns of entities, such as the customer. An unusual count of an entity''s recent
            rows adds

            to the score. It is taken from the rows of the table or the request, which needs a timestamp.'
          title: Bursts By
        direction:
          anyOf:
          - additionalProperties:
              enum:
              - high
              - low
              type: string
            type: object
          - type: 'null'
          description: The columns of which only high, or only low, values matter.
          title: Direction
      title: ScreenSettings
      type: object
    Search:
      properties:
        min_distances:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Min Distances
          description: 'Of the nearest row outside the subset, at `steps` up to and including `joins_at`.
            Null

            where the subset is singular.'
        joins:
          anyOf:
          - type: integer
          - type: 'null'
          title: Joins
          description: The search that this one follows from step `joins_at` on.
        joins_at:
          anyOf:
          - type: integer
          - type: 'null'
          title: Joins At
        moved_rows:
          items:
            type: integer
          type: array
          title: Moved Rows
          description: Every row that enters or leaves, in order. A row's moves alternate, beginning with
            entry.
        moved_at:
          items:
            type: integer
          type: array
          title: Moved At
          description: The first step at which each move has been made.
      type: object
      required:
      - min_distances
      - joins
      - joins_at
      - moved_rows
      - moved_at
      title: Search
      description: One search, until it joins an earlier one. The first search joins none.
    SkmeansJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: skmeans
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/SkmeansSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: SkmeansJob
      type: object
      description: 'Round clusters of like size, fitted to all but the worst cells. It ignores correlation,
        so

        it misses a cell that is odd only beside the rest of its row.


        The objective is the sum of squares of the kept cells, in scaled units; lower is better.

        Farcomeni (2014).'
    SkmeansSettings:
      additionalProperties: false
      properties:
        alpha:
          anyOf:
          - description: The share of cells left out of the fit.
            maximum: 0.25
            minimum: 0
            type: number
          - type: 'null'
          description: 'The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released,

            or snips as many cells as `initial_snipped_cells` has.'
          title: Alpha
        release:
          anyOf:
          - type: boolean
          - type: 'null'
          description: End by snipping just the cells that are outlying. By default, only if no level
            is given.
          title: Release
        trim_rows:
          anyOf:
          - minimum: 0
            type: integer
          - type: 'null'
          description: 'Whole rows to leave out. By default as many as the start has, or else none (stem:
            5%).'
          title: Trim Rows
        initial_snipped_cells:
          anyOf:
          - items:
              items:
                exclusiveMaximum: 1099511627776
                minimum: 0
                type: integer
              maxItems: 2
              minItems: 2
              type: array
            type: array
          - type: 'null'
          description: The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
          title: Initial Snipped Cells
        initial_labels:
          anyOf:
          - items:
              anyOf:
              - exclusiveMaximum: 32768
                minimum: -2
                type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: Each row's cluster in that start; -1 for a trimmed row.
          title: Initial Labels
        initial_centers:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: The centres of one more start, a row for each cluster.
          title: Initial Centers
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        logarithms:
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Read skewed columns by their logarithms. By default in a released fit, whose snips
            are

            findings. Not with `scale = none` or `initial_centers`.'
          title: Logarithms
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
          title: N Starts
        max_iterations:
          description: 'The most rounds that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a round gains no more than this: in log-likelihood per
            row (by

            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).'
          title: Tolerance
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
      title: SkmeansSettings
      type: object
    Snapshots:
      properties:
        steps:
          items:
            type: integer
          type: array
          title: Steps
        covariances:
          items:
            items:
              items:
                anyOf:
                - type: number
                - type: 'null'
              type: array
            type: array
          type: array
          title: Covariances
        rows:
          items:
            type: integer
          type: array
          title: Rows
          description: Every row of a small table; of a larger one, a sample and the last to enter.
        scaled_distances:
          items:
            items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          type: array
          title: Scaled Distances
          description: For each of `rows`, a value at each of `steps`.
      type: object
      required:
      - steps
      - covariances
      - rows
      - scaled_distances
      title: Snapshots
      description: The fit of a search at a few of its steps.
    SnipEmSettings:
      additionalProperties: false
      properties:
        alpha:
          anyOf:
          - description: The share of cells left out of the fit.
            maximum: 0.25
            minimum: 0
            type: number
          - type: 'null'
          description: 'The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released,

            or snips as many cells as `initial_snipped_cells` has.'
          title: Alpha
        release:
          anyOf:
          - type: boolean
          - type: 'null'
          description: End by snipping just the cells that are outlying. By default, only if no level
            is given.
          title: Release
        trim_rows:
          anyOf:
          - minimum: 0
            type: integer
          - type: 'null'
          description: 'Whole rows to leave out. By default as many as the start has, or else none (stem:
            5%).'
          title: Trim Rows
        initial_snipped_cells:
          anyOf:
          - items:
              items:
                exclusiveMaximum: 1099511627776
                minimum: 0
                type: integer
              maxItems: 2
              minItems: 2
              type: array
            type: array
          - type: 'null'
          description: The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
          title: Initial Snipped Cells
        initial_labels:
          anyOf:
          - items:
              anyOf:
              - exclusiveMaximum: 32768
                minimum: -2
                type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: Each row's cluster in that start; -1 for a trimmed row.
          title: Initial Labels
        initial_centers:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: The centres of one more start, a row for each cluster.
          title: Initial Centers
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        logarithms:
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Read skewed columns by their logarithms. By default in a released fit, whose snips
            are

            findings. Not with `scale = none` or `initial_centers`.'
          title: Logarithms
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
          title: N Starts
        max_iterations:
          description: 'The most rounds that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a round gains no more than this: in log-likelihood per
            row (by

            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).'
          title: Tolerance
        restr_factor:
          description: 'The most that eigenvalues may differ by. A tight bound cannot hold strong correlation.
            Default: 1000.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        initial_covariances:
          anyOf:
          - items:
              items:
                items:
                  type: number
                type: array
              type: array
            type: array
          - type: 'null'
          description: A matrix for each of `initial_centers`.
          title: Initial Covariances
        max_clusters:
          description: 'If a released fit snips a whole group of rows in the same columns, the group gets
            a cluster

            of its own, up to this many in all. Not with `scale = none` or a given start. Default: 6.'
          maximum: 20
          minimum: 1
          title: Max Clusters
          type: integer
      title: SnipEmSettings
      type: object
    SnipemJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: snipem
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/SnipEmSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: SnipemJob
      type: object
      description: 'One mean and covariance, fitted to all but the worst cells: sclust with one cluster.


        The objective is a log-likelihood; higher is better. Farcomeni (2014).'
    SnippedDoubleKMeansSettings:
      additionalProperties: false
      properties:
        k_rows:
          description: The number of groups of rows.
          maximum: 100
          minimum: 1
          title: K Rows
          type: integer
        k_columns:
          description: The number of groups of columns.
          maximum: 100
          minimum: 1
          title: K Columns
          type: integer
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "none".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: Random starts; by default 96.
          title: N Starts
        max_iterations:
          description: 'The most rounds that a start takes. Default: 200.'
          maximum: 100000
          minimum: 1
          title: Max Iterations
          type: integer
        tolerance:
          description: 'A fit has converged when a round lowers the objective by no more than this share.
            Default: 1e-10.'
          maximum: 1
          minimum: 0
          title: Tolerance
          type: number
        alpha:
          description: 'The share of cells left out of the fit. Default: 0.05.'
          maximum: 0.25
          minimum: 0
          title: Alpha
          type: number
      title: SnippedDoubleKMeansSettings
      type: object
    SnippedDoubleKmeansJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: snipped_double_kmeans
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/SnippedDoubleKMeansSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: SnippedDoubleKmeansJob
      type: object
      description: 'Groups of rows and groups of columns, with one centre for each block, fitted without
        the

        worst share alpha of the cells.


        The objective is the sum of squares of the kept cells; lower is better. Farcomeni and Greco

        (2015).'
    Stability:
      additionalProperties: false
      description: Refit each grid point to resamples, and measure how much its partition moves.
      properties:
        resamples:
          default: 50
          description: Bootstrap samples for each point.
          maximum: 1000
          minimum: 2
          title: Resamples
          type: integer
        epsilon:
          default: 0.05
          description: Two partitions count as one if at most this share of the rows disagree.
          exclusiveMaximum: 0.5
          minimum: 0
          title: Epsilon
          type: number
        replaced_share:
          default: 0.01
          description: The share of the rows that replacement stability overwrites; at least one row.
          exclusiveMinimum: 0
          maximum: 1
          title: Replaced Share
          type: number
      title: Stability
      type: object
    StableSolution:
      properties:
        index:
          type: integer
          title: Index
        best_range:
          type: array
          maxItems: 2
          minItems: 2
          title: Best Range
          description: Where it beats every later solution with another k.
          items:
            type: number
        stable_range:
          type: array
          maxItems: 2
          minItems: 2
          title: Stable Range
          items:
            type: number
        is_spurious:
          type: boolean
          title: Is Spurious
          description: It all but repeats an earlier solution.
      type: object
      required:
      - index
      - best_range
      - stable_range
      - is_spurious
      title: StableSolution
      description: A partition that holds over a range of restr_factor. Ranges give their two ends.
    Stay:
      properties:
        row:
          type: integer
          title: Row
        first_step:
          type: integer
          title: First Step
        last_step:
          type: integer
          title: Last Step
      type: object
      required:
      - row
      - first_step
      - last_step
      title: Stay
    StemJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: stem
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/StemSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: StemJob
      type: object
      description: 'One mean and covariance, fitted without the worst rows and the worst cells of the
        others.


        The objective is a log-likelihood; higher is better. Farcomeni (2014).'
    StemSettings:
      additionalProperties: false
      properties:
        alpha:
          anyOf:
          - description: The share of cells left out of the fit.
            maximum: 0.25
            minimum: 0
            type: number
          - type: 'null'
          description: 'The share of the present cells to snip. Without it the fit starts at 0.1 and is
            released,

            or snips as many cells as `initial_snipped_cells` has.'
          title: Alpha
        release:
          anyOf:
          - type: boolean
          - type: 'null'
          description: End by snipping just the cells that are outlying. By default, only if no level
            is given.
          title: Release
        trim_rows:
          anyOf:
          - minimum: 0
            type: integer
          - type: 'null'
          description: 'Whole rows to leave out. By default as many as the start has, or else none (stem:
            5%).'
          title: Trim Rows
        initial_snipped_cells:
          anyOf:
          - items:
              items:
                exclusiveMaximum: 1099511627776
                minimum: 0
                type: integer
              maxItems: 2
              minItems: 2
              type: array
            type: array
          - type: 'null'
          description: The [row, column] pairs of one more start. A row with all its cells listed is trimmed.
          title: Initial Snipped Cells
        initial_labels:
          anyOf:
          - items:
              anyOf:
              - exclusiveMaximum: 32768
                minimum: -2
                type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: Each row's cluster in that start; -1 for a trimmed row.
          title: Initial Labels
        initial_centers:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: The centres of one more start, a row for each cluster.
          title: Initial Centers
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        logarithms:
          anyOf:
          - type: boolean
          - type: 'null'
          description: 'Read skewed columns by their logarithms. By default in a released fit, whose snips
            are

            findings. Not with `scale = none` or `initial_centers`.'
          title: Logarithms
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: Random starts; by default 36, more if k is over 3, and half as many past 80 columns.
          title: N Starts
        max_iterations:
          description: 'The most rounds that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a round gains no more than this: in log-likelihood per
            row (by

            default 1e-5 times the columns), or for skmeans as a share of the objective (1e-10).'
          title: Tolerance
        restr_factor:
          description: 'The most that eigenvalues may differ by. A tight bound cannot hold strong correlation.
            Default: 1000.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        initial_covariances:
          anyOf:
          - items:
              items:
                items:
                  type: number
                type: array
              type: array
            type: array
          - type: 'null'
          description: A matrix for each of `initial_centers`.
          title: Initial Covariances
        max_clusters:
          description: 'If a released fit snips a whole group of rows in the same columns, the group gets
            a cluster

            of its own, up to this many in all. Not with `scale = none` or a given start. Default: 6.'
          maximum: 20
          minimum: 1
          title: Max Clusters
          type: integer
      title: StemSettings
      type: object
    Subset:
      properties:
        search:
          type: integer
          title: Search
          description: The first search that holds this subset.
        searches:
          type: integer
          title: Searches
          description: How many searches hold it.
        min_distance:
          anyOf:
          - type: number
          - type: 'null'
          title: Min Distance
        normal_score:
          anyOf:
          - type: number
          - type: 'null'
          title: Normal Score
          description: The minimum distance on a scale where one normal population gives a standard normal.
      type: object
      required:
      - search
      - searches
      - min_distance
      - normal_score
      title: Subset
    Summary:
      properties:
        fit:
          type: integer
          title: Fit
        finding:
          type: string
          title: Finding
        choice:
          anyOf:
          - type: string
          - type: 'null'
          title: Choice
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
          title: Warnings
        estimates:
          items:
            $ref: '#/components/schemas/Estimates'
          type: array
          title: Estimates
        top_rows_are:
          type: string
          title: Top Rows Are
        top_rows:
          items:
            $ref: '#/components/schemas/TopRow'
          type: array
          title: Top Rows
        drift:
          anyOf:
          - $ref: '#/components/schemas/Drift'
          - type: 'null'
          description: Of a scoring job.
      type: object
      required:
      - fit
      - finding
      - choice
      - warnings
      - estimates
      - top_rows_are
      - top_rows
      title: Summary
      description: Its texts are for people, and may change.
    TableFields:
      additionalProperties: false
      properties:
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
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
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: tclust
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: TclustJob
      type: object
      description: 'Gaussian clusters of any shape and size, fitted to all but the least likely rows.


        The objective is the log-likelihood of the kept rows; higher is better. García-Escudero,

        Gordaliza, Matrán and Mayo-Iscar (2008).'
    TclustSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'The share of rows left out of the fit. Default: 0.05.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        restr_factor:
          description: 'The most that the clusters'' eigenvalues, or determinants, may differ by, as a
            factor. Default: 12.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        restriction:
          description: 'What `restr_factor` bounds. Default: "eigenvalue".'
          enum:
          - eigenvalue
          - determinant
          title: Restriction
          type: string
        shape_factor:
          description: 'With the determinant restriction, the bound on the eigenvalues within each cluster.
            Default: 10000000000.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Shape Factor
          type: number
        likelihood:
          description: 'Whether a row counts in its best cluster alone, or in each by its membership.
            Default: "classification".'
          enum:
          - classification
          - mixture
          title: Likelihood
          type: string
        equal_weights:
          description: 'Give every cluster the weight 1 / k, instead of estimating the weights. Default:
            false.'
          title: Equal Weights
          type: boolean
      title: TclustSettings
      type: object
    TclustregJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: tclustreg
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          $ref: '#/components/schemas/TrimmedRegressionSettings'
        grid:
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: TclustregJob
      type: object
      description: 'Several regression lines, fitted to all but the rows that are least likely under any.


        The objective is the log-likelihood of the kept rows'' responses; higher is better. The result

        does not depend on units. García-Escudero, Gordaliza, Mayo-Iscar and San Martín (2010).'
    TkmeansJob:
      additionalProperties: false
      properties:
        timeout_seconds:
          default: 3600
          description: Counted from when the job starts running.
          exclusiveMinimum: 0
          maximum: 604800
          title: Timeout Seconds
          type: number
        method:
          type: string
          const: tkmeans
        dataset_id:
          anyOf:
          - pattern: ^[^\x00]*$
            type: string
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
          additionalProperties: {}
          description: 'Parameters to monitor, each an array of values or an object of `start`, `stop`
            and `step`.

            Every combination is fitted, with the last axis moving fastest.'
          title: Grid
          type: object
        stability:
          anyOf:
          - $ref: '#/components/schemas/Stability'
          - type: 'null'
          default: null
          description: Also refit every point to resamples, if the method assigns rows. `{}` takes the
            defaults.
        seed:
          default: 0
          exclusiveMaximum: 9223372036854775808
          minimum: 0
          title: Seed
          type: integer
        webhook:
          anyOf:
          - $ref: '#/components/schemas/Webhook'
          - type: 'null'
          default: null
        data:
          default: null
          description: Rows, as arrays or as objects. `null` is a missing cell.
          title: Data
          type:
          - array
          - 'null'
          items: {}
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
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: An id for each row, returned with its results.
          title: Row Ids
      required:
      - method
      title: TkmeansJob
      type: object
      description: 'Round clusters of like size, fitted to all but the farthest share alpha of the rows.


        The objective is the mean squared distance of the kept rows from their centres, in scaled

        units; lower is better. Cuesta-Albertos, Gordaliza and Matrán (1997).'
    TopRow:
      properties:
        row:
          type: integer
          title: Row
        id:
          title: Id
        score:
          type: number
          title: Score
        why:
          type: string
          title: Why
      type: object
      required:
      - row
      - id
      - score
      - why
      title: TopRow
    Trajectories:
      properties:
        steps:
          items:
            type: integer
          type: array
          title: Steps
          description: Every step, or of more than 2,000 a selection.
        rows:
          type: integer
          title: Rows
          description: How many rows were searched.
        columns:
          type: integer
          title: Columns
        approximate:
          type: boolean
          title: Approximate
          description: Whether a large table was sampled, or searched several rows at a step.
        searches:
          items:
            $ref: '#/components/schemas/Search'
          type: array
          title: Searches
        distinct:
          items:
            type: integer
          type: array
          title: Distinct
          description: The number of different subsets at each step.
        envelopes:
          $ref: '#/components/schemas/Envelopes'
        simulated_envelopes:
          anyOf:
          - $ref: '#/components/schemas/Envelopes'
          - type: 'null'
        confirmation:
          anyOf:
          - $ref: '#/components/schemas/Curve'
          - type: 'null'
          description: The search that fits all clusters at once.
        scaled_min_distances:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Scaled Min Distances
          description: This and what follows are given for a lone search only.
        log_determinants:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Log Determinants
          description: Of the subset's covariance.
        traces:
          anyOf:
          - items:
              anyOf:
              - type: number
              - type: 'null'
            type: array
          - type: 'null'
          title: Traces
        snapshots:
          anyOf:
          - $ref: '#/components/schemas/Snapshots'
          - type: 'null'
      type: object
      required:
      - steps
      - rows
      - columns
      - approximate
      - searches
      - distinct
      - envelopes
      - simulated_envelopes
      - confirmation
      - scaled_min_distances
      - log_determinants
      - traces
      - snapshots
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
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'The share of rows left out of the fit. Default: 0.05.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
      title: TrimmedKMeansSettings
      type: object
    TrimmedRegressionSettings:
      additionalProperties: false
      properties:
        n_starts:
          anyOf:
          - maximum: 100000
            minimum: 1
            type: integer
          - type: 'null'
          description: 'Random starts. By default as many as a fixed amount of work allows: more on small
            tables.'
          title: N Starts
        max_iterations:
          description: 'The most steps that a start takes on the whole table. Default: 200.'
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
          description: 'A fit has converged when a step gains no more than this in log-likelihood per
            row. By

            default 1e-11 times the rows, and at most 1e-5.'
          title: Tolerance
        response:
          description: The column to predict. The features are the covariates.
          minLength: 1
          title: Response
          type: string
        k:
          description: The number of clusters.
          maximum: 100
          minimum: 1
          title: K
          type: integer
        alpha:
          description: 'The share of rows left out of the fit. Default: 0.05.'
          maximum: 0.5
          minimum: 0
          title: Alpha
          type: number
        restr_factor:
          description: 'The most that the lines'' residual variances may differ by, as a factor. Default:
            5.0.'
          maximum: 1000000000000.0
          minimum: 1
          title: Restr Factor
          type: number
        intercept:
          description: 'Without it, every line passes through the origin. Default: true.'
          title: Intercept
          type: boolean
        noise_power:
          anyOf:
          - maximum: 2
            minimum: 0
            type: number
          - type: 'null'
          description: 'The noise grows as this power of the amount: 0 is constant noise, and 1 an error
            in percent.

            By default it is chosen from the data.'
          title: Noise Power
        scale:
          description: '`auto` makes the result free of the columns'' units; `none` uses them as is. Default:
            "auto".'
          enum:
          - auto
          - none
          title: Scale
          type: string
        alpha_x:
          description: 'The share of rows left out of the fit. Default: 0.0.'
          maximum: 0.5
          minimum: 0
          title: Alpha X
          type: number
        equal_weights:
          description: 'Give every cluster the weight 1 / k, instead of estimating the weights. Default:
            false.'
          title: Equal Weights
          type: boolean
      title: TrimmedRegressionSettings
      type: object
    Webhook:
      additionalProperties: false
      description: Where to post once the job has ended. It is never shown again.
      properties:
        url:
          description: On a host that the operator has listed.
          maxLength: 2000
          title: Url
          type: string
        secret:
          description: 'Signs the call: `whsec_`, and then 24 to 64 random bytes in base64.'
          pattern: ^whsec_([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$
          title: Secret
          type: string
      required:
      - url
      - secret
      title: Webhook
      type: object
    WholeSearch:
      properties:
        search:
          type: integer
          title: Search
        steps:
          items:
            type: integer
          type: array
          title: Steps
        min_distances:
          items:
            anyOf:
            - type: number
            - type: 'null'
          type: array
          title: Min Distances
        entry_order:
          items:
            type: integer
          type: array
          title: Entry Order
          description: The rows, in the order in which they enter for good.
        stays:
          items:
            $ref: '#/components/schemas/Stay'
          type: array
          title: Stays
          description: 'The entry plot: each run of steps that a row spends in the subset.'
        subset:
          anyOf:
          - items:
              type: integer
            type: array
          - type: 'null'
          title: Subset
          description: The rows that it holds at `step`, if that was given.
      type: object
      required:
      - search
      - steps
      - min_distances
      - entry_order
      - stays
      - subset
      title: WholeSearch
      description: One search from its start to the end, through all that it joins.
  securitySchemes:
    key:
      type: http
      scheme: bearer
tags:
- name: datasets
  description: Store a table once, for any number of jobs.
- name: jobs
  description: Fit a method to a table, and follow its progress.
- name: results
  description: What a finished job found.
- name: models
  description: Frozen fits, which score new rows.
- name: methods
  description: What can be fitted, and with which parameters.
- name: trajectories
  description: The curves of a forward search.
- name: densities
  description: Normal densities of rows with missing cells.
- name: health
  description: For operators.
security:
- key: []
- {}
