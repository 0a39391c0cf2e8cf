# Neo4j with its Browser at http://localhost:7474, on loopback only:
#   NEO4J_PASSWORD=... docker compose up
#   export KB_DB=bolt://localhost:7687
services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of 8 characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - neo4j-data:/data

volumes:
  neo4j-data:
