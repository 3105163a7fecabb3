load_from:
  - python_module:
      module_name: dagster_project.definitions
      location_name: forecastle
      # Dagster looks for modules here first, by default in the user's working folder.
      working_directory: /
