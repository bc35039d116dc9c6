openapi: 3.1.0
info: {description: 'Search as a service. POST a graph, a game, an optimisation or a constraint problem to `/v1/jobs`, and
    a worker searches it within your budget. A body is read as JSON whatever its `Content-Type`, and may be sent with `Content-Encoding:
    gzip`.', title: deepen, version: 1.0.0}
tags:
- {name: jobs, description: 'Submit a search, follow it, and fetch its result.'}
- {name: batches, description: Many jobs in one request.}
- {name: problems, description: 'Send a large problem once, and then ask it many questions.'}
- {name: positions, description: 'A game''s rules, for an application that has none of its own.'}
- {name: models, description: What `self_play` and `td_learning` have learnt.}
- {name: catalogue, description: What this service offers.}
- {name: operations, description: For load balancers and monitoring.}
paths:
  /v1/jobs:
    post:
      summary: Submit a job
      description: The request is checked whole before it is accepted, and an accepted job is never lost.
      tags: [jobs]
      operationId: submit_job
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      - name: Idempotency-Key
        in: header
        description: Sending the same key and body again returns what the first request made, for as long as that is kept.
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JobRequest'}
            examples:
              connect_four:
                summary: A Connect Four move in a tenth of a second.
                value:
                  problem:
                    type: game
                    game: connect_four
                    moves: ['4', '4', '3']
                  budget: {time_ms: 100}
              highway:
                summary: The shortest way across Winston's highway net, with the order in which A* expands the towns.
                value:
                  problem:
                    type: graph
                    edges:
                    - [S, A, 3]
                    - [S, D, 4]
                    - [A, B, 4]
                    - [A, D, 5]
                    - [B, C, 4]
                    - [B, E, 5]
                    - [D, E, 2]
                    - [E, F, 4]
                    - [F, G, 3]
                    heuristic: {S: 11.0, A: 10.4, B: 6.7, C: 4.0, D: 8.9, E: 6.9, F: 3.0, G: 0.0}
                    start: S
                    goal: G
                  algorithm: a_star
                  params: {trace: true}
              romania:
                summary: From Arad to Bucharest on Russell and Norvig's map of Romania.
                value:
                  problem:
                    type: graph
                    edges:
                    - [Arad, Zerind, 75]
                    - [Arad, Sibiu, 140]
                    - [Arad, Timisoara, 118]
                    - [Zerind, Oradea, 71]
                    - [Oradea, Sibiu, 151]
                    - [Timisoara, Lugoj, 111]
                    - [Lugoj, Mehadia, 70]
                    - [Mehadia, Drobeta, 75]
                    - [Drobeta, Craiova, 120]
                    - [Craiova, Rimnicu Vilcea, 146]
                    - [Craiova, Pitesti, 138]
                    - [Sibiu, Rimnicu Vilcea, 80]
                    - [Sibiu, Fagaras, 99]
                    - [Rimnicu Vilcea, Pitesti, 97]
                    - [Fagaras, Bucharest, 211]
                    - [Pitesti, Bucharest, 101]
                    - [Bucharest, Giurgiu, 90]
                    - [Bucharest, Urziceni, 85]
                    - [Urziceni, Hirsova, 98]
                    - [Hirsova, Eforie, 86]
                    - [Urziceni, Vaslui, 142]
                    - [Vaslui, Iasi, 92]
                    - [Iasi, Neamt, 87]
                    heuristic: {Arad: 366, Bucharest: 0, Craiova: 160, Drobeta: 242, Eforie: 161, Fagaras: 176, Giurgiu: 77,
                      Hirsova: 151, Iasi: 226, Lugoj: 244, Mehadia: 241, Neamt: 234, Oradea: 380, Pitesti: 100, Rimnicu Vilcea: 193,
                      Sibiu: 253, Timisoara: 329, Urziceni: 80, Vaslui: 199, Zerind: 374}
                    start: Arad
                    goal: Bucharest
      responses:
        '200':
          description: The job, which finished within `wait`.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '202':
          description: The job, accepted.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      summary: List your jobs
      tags: [jobs]
      operationId: list_jobs
      security:
      - key: []
      - {}
      parameters:
      - name: status
        in: query
        description: Only jobs in this state.
        schema:
          type: string
          enum: [queued, running, succeeded, failed, cancelled]
      - name: limit
        in: query
        description: The most to list.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - name: cursor
        in: query
        description: The `next` of the page before.
        schema: {type: string}
      responses:
        '200':
          description: A page of jobs, newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobPage'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/jobs/{id}:
    get:
      summary: Fetch a job
      description: While it runs, `result` is its best answer so far.
      tags: [jobs]
      operationId: get_job
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Stop a job and forget it
      tags: [jobs]
      operationId: delete_job
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/jobs/{id}/stop:
    post:
      summary: Stop a job
      description: A running one ends `succeeded` with its best so far, a queued one ends `cancelled`, and a finished one
        is unchanged.
      tags: [jobs]
      operationId: stop_job
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/jobs/{id}/events:
    get:
      summary: Follow a job as server-sent events
      tags: [jobs]
      operationId: follow_job
      security:
      - key: []
      - {}
      responses:
        '200':
          description: '`progress` events, then `done`. The data of each is the job.'
          content:
            text/event-stream:
              schema: {type: string}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/batches:
    post:
      summary: Submit several jobs
      description: All are accepted, or none.
      tags: [batches]
      operationId: submit_batch
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      - name: Idempotency-Key
        in: header
        description: Sending the same key and body again returns what the first request made, for as long as that is kept.
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BatchRequest'}
            example:
              jobs:
              - problem:
                  type: game
                  game: connect_four
                  moves: ['4', '4', '3']
              - problem:
                  type: graph
                  edges:
                  - [Bern, Zurich, 1.5]
                  - [Zurich, Chur, 2]
                  - [Bern, Chur, 4]
                  start: Bern
                  goal: Chur
      responses:
        '200':
          description: The batch, which finished within `wait`.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '202':
          description: The batch, accepted.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/batches/{id}:
    get:
      summary: Fetch a batch
      description: Jobs that have been deleted or have expired are left out.
      tags: [batches]
      operationId: get_batch
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      responses:
        '200':
          description: The batch.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/problems:
    post:
      summary: Store a problem
      description: 'With or without its start and goal. The same content gets the same id, and a job then sends `{"ref": ID}`.'
      tags: [problems]
      operationId: store_problem
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StorableProblem'}
            example:
              type: graph
              edges:
              - [Bern, Zurich, 1.5]
              - [Zurich, Chur, 2]
              - [Bern, Chur, 4]
      responses:
        '201':
          description: Its id, on a repeat too.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StoredProblem'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      summary: List your stored problems
      tags: [problems]
      operationId: list_problems
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StoredProblems'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/problems/{id}:
    get:
      summary: Fetch a stored problem
      tags: [problems]
      operationId: get_problem
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The problem, as it was stored.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StorableProblem'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Delete a stored problem
      description: Jobs that have already been accepted still run.
      tags: [problems]
      operationId: delete_problem
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/positions:
    post:
      summary: Say who is to move, and how they may
      description: This never waits behind searches.
      tags: [positions]
      operationId: describe_position
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PositionRequest'}
            example:
              problem:
                type: game
                game: connect_four
                moves: ['4', '4', '3']
      responses:
        '200':
          description: The position.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Position'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/models:
    get:
      summary: List your models
      tags: [models]
      operationId: list_models
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Models'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      summary: Upload a model
      description: The body is a file that was downloaded from this service or another. It keeps its id.
      tags: [models]
      operationId: upload_model
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary, description: A model file.}
      responses:
        '201':
          description: The model, on a repeat too.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Model'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/models/{id}:
    get:
      summary: Describe a model
      tags: [models]
      operationId: get_model
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The model.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Model'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Delete a model
      description: Jobs that have already been accepted still run.
      tags: [models]
      operationId: delete_model
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/models/{id}/file:
    get:
      summary: Download a model
      tags: [models]
      operationId: download_model
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The model's file.
          content:
            application/octet-stream:
              schema: {type: string, format: binary, description: A model file.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/algorithms:
    get:
      summary: List the algorithms
      description: A name that serves several families of problems has an entry for each.
      tags: [catalogue]
      operationId: list_algorithms
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Every algorithm.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Algorithms'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games:
    get:
      summary: List the built-in games
      tags: [catalogue]
      operationId: list_games
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Every built-in game.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Games'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/examples:
    get:
      summary: List example requests
      tags: [catalogue]
      operationId: list_examples
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Requests that run as they are.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Examples'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /healthz:
    get:
      summary: Say whether this process lives
      tags: [operations]
      operationId: check_health
      security: []
      responses:
        '200':
          description: The process lives.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '403': {$ref: '#/components/responses/Foreign'}
  /readyz:
    get:
      summary: Say whether Redis answers and a worker is ready
      tags: [operations]
      operationId: check_readiness
      security: []
      responses:
        '200':
          description: A job would run.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /metrics:
    get:
      summary: Report the whole service's metrics
      tags: [operations]
      operationId: get_metrics
      security: []
      responses:
        '200':
          description: Prometheus text.
          content:
            text/plain:
              schema: {type: string}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
webhooks:
  job_finished:
    post:
      operationId: job_finished
      summary: A finished job is sent to its webhook
      description: Signed as Standard Webhooks has it, and tried again until the answer is a 2xx.
      parameters:
      - name: webhook-id
        in: header
        description: The job's id, the same on every try.
        schema: {type: string}
        required: true
      - name: webhook-timestamp
        in: header
        description: Seconds since 1970.
        schema: {type: string}
        required: true
      - name: webhook-signature
        in: header
        description: '`v1,` and an HMAC-SHA256 in base64.'
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Job'}
      responses:
        2XX: {description: It has been received.}
components:
  schemas:
    JobRequest:
      type: object
      properties:
        problem:
          oneOf:
          - {$ref: '#/components/schemas/Problem'}
          - {$ref: '#/components/schemas/ProblemReference'}
          description: 'A problem, or {"ref": ID} for a stored one.'
        algorithm:
          type: string
          enum: [auto, a_star, best_first, branch_and_bound, mcts, nondeterministic, progressive_deepening, puct, self_play,
            td_learning, uniform_cost]
          description: '`auto` picks the best one for the problem.'
          default: auto
        params: {$ref: '#/components/schemas/Params', description: The algorithm's own settings.}
        budget: {$ref: '#/components/schemas/Budget', description: The first limit reached stops the search.}
        seed: {type: integer, description: Drawn at random and reported when left out.}
        priority:
          type: string
          enum: [high, normal, low]
          description: Which jobs a worker takes first.
          default: normal
        webhook: {type: string, format: uri, description: A URL that is sent the finished job.}
        metadata: {type: object, description: 'Any object up to 4 kB, returned as it came.'}
      required: [problem]
      additionalProperties: false
    BatchRequest:
      type: object
      properties:
        jobs:
          type: array
          items: {$ref: '#/components/schemas/JobRequest'}
          minItems: 1
          maxItems: 1000
          description: The job requests. All are accepted or none.
      required: [jobs]
      additionalProperties: false
    PositionRequest:
      type: object
      properties:
        problem:
          oneOf:
          - {$ref: '#/components/schemas/GameProblem'}
          - {$ref: '#/components/schemas/ProblemReference'}
          description: 'A game, or {"ref": ID} for a stored one.'
      required: [problem]
      additionalProperties: false
    Budget:
      type: object
      properties:
        time_ms: {type: integer, minimum: 1, description: 'Milliseconds of search. Default 1,000, or 60,000 when `nodes` or
            `depth` is given.'}
        nodes: {type: integer, minimum: 1, description: 'States expanded, positions visited, simulations, candidates or assignments.'}
        depth: {type: integer, minimum: 1, description: Steps or moves to look ahead.}
        memory_mb: {type: integer, minimum: 1, description: 'The search''s peak above the idle process. Default 1,024.'}
        threads: {type: integer, minimum: 1, description: 'Threads, for the algorithms that can use several.', default: 1}
      additionalProperties: false
    Problem:
      oneOf:
      - {$ref: '#/components/schemas/GraphProblem'}
      - {$ref: '#/components/schemas/GameProblem'}
      discriminator:
        propertyName: type
        mapping: {graph: '#/components/schemas/GraphProblem', game: '#/components/schemas/GameProblem'}
    StorableProblem:
      oneOf:
      - {$ref: '#/components/schemas/StorableGraphProblem'}
      - {$ref: '#/components/schemas/GameProblem'}
      discriminator:
        propertyName: type
        mapping: {graph: '#/components/schemas/StorableGraphProblem', game: '#/components/schemas/GameProblem'}
    GraphProblem:
      description: The cheapest way through a network. The output of NetworkX's `node_link_data` works as it is.
      type: object
      properties:
        type: {type: string, const: graph}
        edges:
          anyOf:
          - type: array
            items:
              type: array
              prefixItems:
              - type: [string, integer]
              - type: [string, integer]
              - {type: number, minimum: 0}
              minItems: 2
              maxItems: 3
          - type: array
            items:
              type: object
              properties:
                source:
                  type: [string, integer]
                target:
                  type: [string, integer]
                weight: {type: number, minimum: 0}
              required: [source, target]
          - type: object
            properties:
              source:
                type: array
                items:
                  type: [string, integer]
              target:
                type: array
                items:
                  type: [string, integer]
              weight:
                type: array
                items: {type: number, minimum: 0}
            required: [source, target]
          description: Rows [from, to, weight], objects or columns. If none has a weight, each is 1.
        links:
          anyOf:
          - type: array
            items:
              type: array
              prefixItems:
              - type: [string, integer]
              - type: [string, integer]
              - {type: number, minimum: 0}
              minItems: 2
              maxItems: 3
          - type: array
            items:
              type: object
              properties:
                source:
                  type: [string, integer]
                target:
                  type: [string, integer]
                weight: {type: number, minimum: 0}
              required: [source, target]
          - type: object
            properties:
              source:
                type: array
                items:
                  type: [string, integer]
              target:
                type: array
                items:
                  type: [string, integer]
              weight:
                type: array
                items: {type: number, minimum: 0}
            required: [source, target]
          description: NetworkX's older name for `edges`.
        adjacency:
          type: object
          additionalProperties:
            anyOf:
            - type: object
              additionalProperties:
                anyOf:
                - {type: number, minimum: 0}
                - type: object
                  properties: {}
                  required: []
            - type: array
              items:
                type: [string, integer]
          description: Each node's neighbours, with or without weights.
        dimacs: {type: string, description: The text of a DIMACS `.gr` file.}
        directed: {type: boolean, description: 'Default false for `edges`, true for `adjacency` and `dimacs`.'}
        weight:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: The attribute that holds an edge's weight; null to count each edge as 1.
        nodes:
          anyOf:
          - type: array
            items:
              anyOf:
              - type: [string, integer]
              - type: object
                properties:
                  id:
                    type: [string, integer]
                  x: {type: number}
                  y: {type: number}
                required: [id]
          - type: object
            properties:
              id:
                type: array
                items:
                  type: [string, integer]
              x:
                type: array
                items: {type: number}
              y:
                type: array
                items: {type: number}
            required: [id]
          description: Ids, objects {id, x, y} or columns of them.
        heuristic:
          anyOf:
          - type: string
            enum: [euclidean, haversine]
          - type: object
            additionalProperties: {type: number, minimum: 0}
          description: Estimates by node (0 if missing), or a distance by x and y.
        start:
          type: [string, integer]
          description: The node to start from.
        goal:
          type: [string, integer]
          description: The node to reach.
        goals:
          type: array
          items:
            type: [string, integer]
          description: Several goals, of which the cheapest to reach wins.
        multigraph: {type: boolean, description: Written by NetworkX. Parallel edges are always allowed.}
        graph: {description: 'Written by NetworkX: the graph''s own attributes, which are not used.'}
      required: [type, start]
      additionalProperties: false
    StorableGraphProblem:
      description: The cheapest way through a network. The output of NetworkX's `node_link_data` works as it is.
      type: object
      properties:
        type: {type: string, const: graph}
        edges:
          anyOf:
          - type: array
            items:
              type: array
              prefixItems:
              - type: [string, integer]
              - type: [string, integer]
              - {type: number, minimum: 0}
              minItems: 2
              maxItems: 3
          - type: array
            items:
              type: object
              properties:
                source:
                  type: [string, integer]
                target:
                  type: [string, integer]
                weight: {type: number, minimum: 0}
              required: [source, target]
          - type: object
            properties:
              source:
                type: array
                items:
                  type: [string, integer]
              target:
                type: array
                items:
                  type: [string, integer]
              weight:
                type: array
                items: {type: number, minimum: 0}
            required: [source, target]
          description: Rows [from, to, weight], objects or columns. If none has a weight, each is 1.
        links:
          anyOf:
          - type: array
            items:
              type: array
              prefixItems:
              - type: [string, integer]
              - type: [string, integer]
              - {type: number, minimum: 0}
              minItems: 2
              maxItems: 3
          - type: array
            items:
              type: object
              properties:
                source:
                  type: [string, integer]
                target:
                  type: [string, integer]
                weight: {type: number, minimum: 0}
              required: [source, target]
          - type: object
            properties:
              source:
                type: array
                items:
                  type: [string, integer]
              target:
                type: array
                items:
                  type: [string, integer]
              weight:
                type: array
                items: {type: number, minimum: 0}
            required: [source, target]
          description: NetworkX's older name for `edges`.
        adjacency:
          type: object
          additionalProperties:
            anyOf:
            - type: object
              additionalProperties:
                anyOf:
                - {type: number, minimum: 0}
                - type: object
                  properties: {}
                  required: []
            - type: array
              items:
                type: [string, integer]
          description: Each node's neighbours, with or without weights.
        dimacs: {type: string, description: The text of a DIMACS `.gr` file.}
        directed: {type: boolean, description: 'Default false for `edges`, true for `adjacency` and `dimacs`.'}
        weight:
          anyOf:
          - {type: string}
          - {type: 'null'}
          description: The attribute that holds an edge's weight; null to count each edge as 1.
        nodes:
          anyOf:
          - type: array
            items:
              anyOf:
              - type: [string, integer]
              - type: object
                properties:
                  id:
                    type: [string, integer]
                  x: {type: number}
                  y: {type: number}
                required: [id]
          - type: object
            properties:
              id:
                type: array
                items:
                  type: [string, integer]
              x:
                type: array
                items: {type: number}
              y:
                type: array
                items: {type: number}
            required: [id]
          description: Ids, objects {id, x, y} or columns of them.
        heuristic:
          anyOf:
          - type: string
            enum: [euclidean, haversine]
          - type: object
            additionalProperties: {type: number, minimum: 0}
          description: Estimates by node (0 if missing), or a distance by x and y.
        start:
          type: [string, integer]
          description: The node to start from.
        goal:
          type: [string, integer]
          description: The node to reach.
        goals:
          type: array
          items:
            type: [string, integer]
          description: Several goals, of which the cheapest to reach wins.
        multigraph: {type: boolean, description: Written by NetworkX. Parallel edges are always allowed.}
        graph: {description: 'Written by NetworkX: the graph''s own attributes, which are not used.'}
      required: [type]
      additionalProperties: false
    GameProblem:
      description: A position in a built-in `game`, a game described by `rules`, or an explicit `tree`. The answer is a move.
      type: object
      properties:
        type: {type: string, const: game}
        game:
          type: string
          enum: [connect_four]
          description: A built-in game. GET /v1/games gives each one's options and notation.
        options: {type: object, description: 'The built-in game''s options, such as the size of its board.'}
        rules: {type: object, description: 'A game of your own, in the rules language.'}
        tree:
          type: [number, array, object]
          description: 'Player 0''s payoff, a list of trees, an object of named trees, or {"chance": [[probability, tree],
            …]}.'
        position:
          type: [object, string]
          description: 'Where to start, in the game''s notation. Default: the opening.'
        moves:
          type: array
          items:
            type: [string, integer]
          description: Moves played from `position`, chance's included.
      additionalProperties: false
      required: [type]
    ProblemReference:
      description: A stored problem, and the question to ask of it.
      type: object
      properties:
        ref: {type: string, description: The id that POST /v1/problems gave.}
        type:
          type: string
          enum: [graph, game]
        start:
          type: [string, integer]
          description: The node to start from.
        goal:
          type: [string, integer]
          description: The node to reach.
        goals:
          type: array
          items:
            type: [string, integer]
          description: Several goals, of which the cheapest to reach wins.
        position:
          type: [object, string]
          description: 'Where to start, in the game''s notation. Default: the opening.'
        moves:
          type: array
          items:
            type: [string, integer]
          description: Moves played from `position`, chance's included.
      required: [ref]
      additionalProperties: false
    Params:
      anyOf:
      - {type: object, additionalProperties: false}
      - {$ref: '#/components/schemas/PathsUniformCostParams'}
      - {$ref: '#/components/schemas/PathsAStarParams'}
      - {$ref: '#/components/schemas/PathsBranchAndBoundParams'}
      - {$ref: '#/components/schemas/PathsBestFirstParams'}
      - {$ref: '#/components/schemas/PathsNondeterministicParams'}
      - {$ref: '#/components/schemas/GamesProgressiveDeepeningParams'}
      - {$ref: '#/components/schemas/GamesMctsParams'}
      - {$ref: '#/components/schemas/GamesPuctParams'}
      - {$ref: '#/components/schemas/GamesSelfPlayParams'}
      - {$ref: '#/components/schemas/GamesTdLearningParams'}
    PathsUniformCostParams:
      description: '`uniform_cost`: Extends the cheapest path so far, keeping one path to each state.'
      type: object
      properties:
        trace: {type: boolean, description: 'Also return the first 10,000 states in the order expanded.', default: false}
        closest: {type: boolean, description: 'On a grid, go as near as possible to a goal that is out of reach.', default: false}
      additionalProperties: false
    PathsAStarParams:
      description: '`a_star`: Extends the path whose cost plus estimate is lowest, and reopens a state on finding a cheaper
        way to it.'
      type: object
      properties:
        weight: {type: number, minimum: 0, maximum: 1000000, description: 'Multiplies the estimate. Above 1, trades cost for
            speed.', default: 1.0}
        trace: {type: boolean, description: 'Also return the first 10,000 states in the order expanded.', default: false}
        closest: {type: boolean, description: 'On a grid, go as near as possible to a goal that is out of reach.', default: false}
      additionalProperties: false
    PathsBranchAndBoundParams:
      description: '`branch_and_bound`: Extends the cheapest partial path. With both of its options it is A*.'
      type: object
      properties:
        underestimates: {type: boolean, description: Add the heuristic to each path's cost., default: false}
        dynamic_programming: {type: boolean, description: Keep only the cheapest path to each state., default: false}
        trace: {type: boolean, description: 'Also return the first 10,000 states in the order expanded.', default: false}
        closest: {type: boolean, description: 'On a grid, go as near as possible to a goal that is out of reach.', default: false}
      additionalProperties: false
    PathsBestFirstParams:
      description: '`best_first`: Extends the path that seems nearest the goal, whatever it has cost.'
      type: object
      properties:
        trace: {type: boolean, description: 'Also return the first 10,000 states in the order expanded.', default: false}
        closest: {type: boolean, description: 'On a grid, go as near as possible to a goal that is out of reach.', default: false}
      additionalProperties: false
    PathsNondeterministicParams:
      description: '`nondeterministic`: Puts each new path at a random place in the queue.'
      type: object
      properties:
        trace: {type: boolean, description: 'Also return the first 10,000 states in the order expanded.', default: false}
        closest: {type: boolean, description: 'On a grid, go as near as possible to a goal that is out of reach.', default: false}
      additionalProperties: false
    GamesProgressiveDeepeningParams:
      description: '`progressive_deepening`: Alpha-beta, one ply deeper each time, with a transposition table, quiescence
        and an exact solver.'
      type: object
      properties:
        quiescence: {type: boolean, description: Search on beyond the depth while moves are forced or noisy., default: true}
        weights: {type: object, description: New weights for features of the game's evaluation.}
        model: {type: string, description: 'The id of a learnt model, to stand in for the game''s evaluation.'}
        top: {type: integer, minimum: 1, description: How many of the best moves to list in `moves`., default: 1}
        level: {type: integer, minimum: 1, maximum: 10, description: 'From 1, a beginner, to 10, full strength.', default: 10}
      additionalProperties: false
    GamesMctsParams:
      description: '`mcts`: Monte Carlo tree search: UCT with a solver, for any number of players, with or without chance.'
      type: object
      properties:
        exploration: {type: number, minimum: 0, maximum: 1000000.0, description: The weight of UCT's bonus for rarely tried
            moves., default: 1.4142135623730951}
        playout:
          type: string
          enum: [heavy, random]
          description: '`heavy` uses what the game knows; `random` is uniform over the legal moves.'
          default: heavy
        solver: {type: boolean, description: 'Back up proven results, and stop once the position is solved.', default: true}
        top: {type: integer, minimum: 1, description: How many of the best moves to list in `moves`., default: 1}
        level: {type: integer, minimum: 1, maximum: 10, description: 'From 1, a beginner, to 10, full strength.', default: 10}
      additionalProperties: false
    GamesPuctParams:
      description: '`puct`: AlphaZero''s tree search: a learnt policy picks the moves to try, and a learnt value replaces
        playouts.'
      type: object
      properties:
        model: {type: string, description: 'The id of a model of this game, from either learner.'}
        exploration: {type: number, minimum: 0, maximum: 1000000.0, description: The weight of the policy against the values
            found., default: 2.0}
        temperature: {type: number, minimum: 0, maximum: 100, description: 0 plays the most visited move; 1 draws one by its
            visits., default: 0}
        top: {type: integer, minimum: 1, description: How many of the best moves to list in `moves`., default: 1}
        level: {type: integer, minimum: 1, maximum: 10, description: 'From 1, a beginner, to 10, full strength.', default: 10}
      required: [model]
      additionalProperties: false
    GamesSelfPlayParams:
      description: '`self_play`: Learns a policy and a value network by searching and playing against itself, as AlphaZero
        does.'
      type: object
      properties:
        model: {type: string, description: The id of a model to go on from. It is left as it is.}
        simulations: {type: integer, minimum: 2, maximum: 100000, description: How long each move of self-play is searched.,
          default: 64}
        trace_decay: {type: number, minimum: 0, maximum: 1, description: 'λ: at 1 a position learns from the result alone,
            at 0 from the next estimate.', default: 0.7}
        learning_rate: {type: number, minimum: 0, maximum: 0.1, description: Adam's step at first; it falls as the budget
            is used., default: 0.003}
      additionalProperties: false
    GamesTdLearningParams:
      description: '`td_learning`: Learns a value network by TD(λ) while playing against itself, as TD-Gammon does.'
      type: object
      properties:
        model: {type: string, description: The id of a model to go on from. It is left as it is.}
        exploration: {type: number, minimum: 0, maximum: 1, description: 'The share of random moves. Default 0.1, or 0.01
            with chance.'}
        trace_decay: {type: number, minimum: 0, maximum: 1, description: 'λ: at 1 a position learns from the result alone,
            at 0 from the next estimate.', default: 0.7}
        learning_rate: {type: number, minimum: 0, maximum: 0.1, description: Adam's step at first; it falls as the budget
            is used., default: 0.003}
      additionalProperties: false
    Job:
      type: object
      properties:
        id: {type: string}
        status:
          type: string
          enum: [queued, running, succeeded, failed, cancelled]
          description: Running out of budget, or finding no solution, is `succeeded`.
        algorithm: {type: string, description: The one that runs; never `auto`.}
        params: {type: object, additionalProperties: true, description: With defaults filled in. Null leaves a choice to the
            algorithm.}
        budget:
          type: object
          properties:
            time_ms: {type: integer}
            nodes:
              type: [integer, 'null']
            depth:
              type: [integer, 'null']
            memory_mb: {type: integer}
            threads: {type: integer}
          required: [time_ms, nodes, depth, memory_mb, threads]
        seed: {type: integer}
        priority:
          type: string
          enum: [high, normal, low]
        metadata:
          type: [object, 'null']
          additionalProperties: true
          description: As it was sent.
        attempts: {type: integer, description: How often it has been started.}
        created_at: {type: string, format: date-time, description: When it was accepted.}
        started_at:
          type: [string, 'null']
          format: date-time
          description: When its latest attempt began.
        finished_at:
          type: [string, 'null']
          format: date-time
          description: When it ended.
        expires_at:
          type: [string, 'null']
          format: date-time
          description: When it will be forgotten.
        result:
          anyOf:
          - {$ref: '#/components/schemas/Result'}
          - {type: 'null'}
          description: The best answer so far.
        stats:
          anyOf:
          - {$ref: '#/components/schemas/Stats'}
          - {type: 'null'}
          description: What the search has counted.
        warnings:
          type: array
          items: {type: string}
        error:
          anyOf:
          - {$ref: '#/components/schemas/Error'}
          - {type: 'null'}
          description: Why it failed.
      required: [id, status, algorithm, params, budget, seed, priority, metadata, attempts, created_at, started_at, finished_at,
        expires_at, result, stats, warnings, error]
    JobPage:
      type: object
      properties:
        jobs:
          type: array
          items: {$ref: '#/components/schemas/Job'}
        next:
          type: [string, 'null']
          description: The next page's cursor.
      required: [jobs, next]
    Batch:
      type: object
      properties:
        id: {type: string}
        done: {type: boolean, description: Whether every job has ended.}
        jobs:
          type: array
          items: {$ref: '#/components/schemas/Job'}
      required: [id, done, jobs]
    Outcome:
      type: string
      enum: [optimal, feasible, infeasible, unknown]
      description: '`optimal`: proven best. `feasible`: valid, not proven best. `infeasible`: proven that none exists. `unknown`:
        none found, nothing proven.'
    Result:
      anyOf:
      - {$ref: '#/components/schemas/GraphResult'}
      - {$ref: '#/components/schemas/GameResult'}
      description: Its fields depend on the problem's type.
    GraphResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items:
            type: [string, integer]
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        trace:
          type: [array, 'null']
          items:
            type: [string, integer]
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
          description: 'From `anytime_a_star`: no path costs less.'
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
      required: [outcome]
    GameResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        move:
          type: [string, 'null']
          description: The move to play; null if the game is over.
        player:
          type: [integer, 'null']
          description: Whose move it is.
        value:
          type: [number, 'null']
          description: The mover's expected payoff.
        score:
          type: [number, 'null']
          description: 'The same in the game''s own unit: centipawns, discs.'
        proven:
          type: [object, 'null']
          description: How the game is certain to end for the mover, and after how many moves.
          properties:
            result:
              enum: [win, loss, draw]
            plies:
              type: [integer, 'null']
          required: [result, plies]
        pv:
          type: array
          items: {type: string}
          description: The expected line, from `move` on. It can be sent as `moves`.
        moves:
          type: array
          items:
            type: object
            properties:
              move: {type: string}
              value: {type: number}
              visits:
                type: [integer, 'null']
            required: [move, value, visits]
          description: The best `params.top` moves, best first.
        payoffs:
          type: array
          items: {type: number}
          description: Each player's payoff, if the game is over.
        count:
          type: [integer, 'null']
          description: 'From `perft`: move sequences `budget.depth` long.'
        model:
          type: [string, 'null']
          description: 'From learning: the id of the new model.'
        games: {type: integer, description: 'From learning: the games played.'}
      required: [outcome]
    Stats:
      type: object
      properties:
        stop_reason:
          type: [string, 'null']
          enum: [completed, time, nodes, depth, memory, target, stopped, null]
          description: Null while it runs.
        nodes: {type: integer, description: 'States expanded, positions visited, simulations, candidates or assignments.'}
        depth: {type: integer, description: The deepest that it went.}
        search_ms: {type: number, description: What the time budget covers.}
        load_ms: {type: number, description: Reading and preparing the problem.}
        queue_ms: {type: number, description: From acceptance to the start of the latest attempt.}
      required: [stop_reason, nodes, depth, search_ms, load_ms, queue_ms]
      additionalProperties: true
      description: An algorithm adds what else it counts.
    Error:
      type: object
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors:
          type: array
          items:
            type: object
            properties:
              pointer: {type: string, description: A JSON pointer into the body as it was sent.}
              detail: {type: string, description: 'What is wrong there, and what would be right.'}
              parameter: {type: string, description: 'The query parameter or header at fault, if it is not the body.'}
            required: [pointer, detail]
          maxItems: 20
        moves:
          type: array
          items: {type: string}
          description: 'If your rules went wrong: the moves that show it.'
        solution: {description: 'If your objective or constraints went wrong: the values that show it.'}
      required: [type, title, status, detail]
      description: A problem document (RFC 9457).
    Position:
      type: object
      properties:
        player:
          anyOf:
          - {type: integer}
          - {const: chance}
          - {type: 'null'}
          description: Who is to move; null once the game is over.
        moves:
          type: array
          items: {type: string}
          description: The legal moves.
        probabilities:
          type: [array, 'null']
          items: {type: number}
          description: Of each move, when chance is to move.
        payoffs:
          type: [array, 'null']
          items: {type: number}
          description: Of each player, once the game is over.
        position: {description: 'The position, as a problem''s `position` takes it.'}
      required: [player, moves, probabilities, payoffs, position]
    StoredProblem:
      type: object
      properties:
        id: {type: string}
        type:
          type: string
          enum: [graph, game]
        bytes: {type: integer, description: Its size.}
        created_at: {type: string, format: date-time, description: When it was first stored.}
      required: [id, type, bytes, created_at]
    StoredProblems:
      type: object
      properties:
        problems:
          type: array
          items: {$ref: '#/components/schemas/StoredProblem'}
      required: [problems]
    Model:
      type: object
      properties:
        id: {type: string}
        kind: {type: string, description: Which kind of network it is.}
        game: {type: string, description: The game that it belongs to.}
        games: {type: integer, description: How many it has learnt from.}
        parameters: {type: integer, description: How many weights it has.}
        format: {type: integer, description: The version of its file's format.}
        bytes: {type: integer, description: Its size.}
        created_at: {type: string, format: date-time, description: When it was first stored.}
      required: [id, kind, game, games, parameters, format, bytes, created_at]
    Models:
      type: object
      properties:
        models:
          type: array
          items: {$ref: '#/components/schemas/Model'}
      required: [models]
    Algorithms:
      type: object
      properties:
        algorithms:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              family:
                type: string
                enum: [paths, games, optimisation, constraints]
              problems:
                type: array
                items: {type: string}
                description: The types of problem that it searches.
              summary: {type: string}
              guarantee: {type: string}
              needs:
                type: array
                items: {type: string}
                description: What else it asks of a problem.
              citation: {type: string}
              params: {type: object, additionalProperties: true, description: The JSON Schema of its `params`.}
            required: [name, family, problems, summary, guarantee, needs, citation, params]
      required: [algorithms]
    Games:
      type: object
      properties:
        games:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              summary: {type: string}
              options: {type: object, description: The JSON Schema of the game's `options`.}
              move_notation: {type: string}
              position_notation: {type: string}
              features:
                type: object
                additionalProperties: {type: number}
                description: The weights of its linear evaluation, which `params.weights` overrides.
              algorithm: {type: string, description: What `auto` stands for.}
            required: [name, summary, options, move_notation, position_notation, features, algorithm]
      required: [games]
    Examples:
      type: object
      properties:
        examples:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              summary: {type: string}
              request: {$ref: '#/components/schemas/JobRequest'}
            required: [name, summary, request]
      required: [examples]
    Health:
      type: object
      properties:
        status: {type: string, const: ok}
      required: [status]
    PaginationMetadata:
      type: object
      properties:
        total: {type: integer, description: Total number of items.}
        total_pages: {type: integer, description: Total number of pages.}
        first_page: {type: integer, description: First available page number.}
        last_page: {type: integer, description: Last available page number.}
        page: {type: integer, description: Current page number.}
        previous_page: {type: integer, description: Previous page number.}
        next_page: {type: integer, description: Next page number.}
      additionalProperties: false
  responses:
    NotJson:
      description: The body is not JSON, or is nested more than 256 deep.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Bad Request, status: 400, detail: 'The body is not JSON, or is nested more
              than 256 deep.'}
    NoKey:
      description: There is no valid key.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Unauthorized, status: 401, detail: There is no valid key.}
    Foreign:
      description: The service has no keys, and the `Origin` or the `Host` is not its own.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Forbidden, status: 403, detail: 'The service has no keys, and the `Origin`
              or the `Host` is not its own.'}
    NotFound:
      description: There is no such thing, or it is another key's.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Not Found, status: 404, detail: 'There is no such thing, or it is another
              key''s.'}
    Conflict:
      description: The request does not follow from the one before.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Conflict, status: 409, detail: The request does not follow from the one before.}
    TooLarge:
      description: The body is too large.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Request Entity Too Large, status: 413, detail: The body is too large.}
    UnknownEncoding:
      description: The `Content-Encoding` is not gzip.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Unsupported Media Type, status: 415, detail: The `Content-Encoding` is not
              gzip.}
    Refused:
      description: Something is wrong with the content. `errors` says where and why.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example:
            type: about:blank
            title: Unprocessable Entity
            status: 422
            detail: Must be at least 1, not 0.
            errors:
            - {pointer: /budget/time_ms, detail: 'Must be at least 1, not 0.'}
    QueueFull:
      description: Too many of your jobs are waiting.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Too Many Requests, status: 429, detail: Too many of your jobs are waiting.}
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          schema: {type: integer}
    Unavailable:
      description: Redis is unreachable or full, or the service is not ready.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Service Unavailable, status: 503, detail: 'Redis is unreachable or full, or
              the service is not ready.'}
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          schema: {type: integer}
  securitySchemes:
    key: {type: http, scheme: bearer, description: Needed if the service has `DEEPEN_API_KEYS`.}
