//! Hook protocols and installers of the agent hosts.
